/** A name must not be able to move the cursor. */
const printable = (name: string): string => name.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd');

/** The lines of a table for a terminal. The columns from `firstNumeric` on are aligned to the right. */
export function aligned(cells: string[][], firstNumeric = Number.POSITIVE_INFINITY): string[] {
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
