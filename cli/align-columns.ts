/** Replaces control characters, so that a name cannot move the terminal's cursor. */
const printable = (name: string): string => name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');

/** Returns the lines of a table for a terminal. The columns from `firstNumeric` on are aligned to the right. */
export function alignColumns(cells: string[][], firstNumeric = Number.POSITIVE_INFINITY): string[] {
  const rows = cells.map((row) => row.map(printable));
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [],
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell[column < firstNumeric ? 'padEnd' : 'padStart'](widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
