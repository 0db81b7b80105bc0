export type Cell = string | number | boolean | null;

/** Maps each heading of an exported table to the function that gives its cell. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;

/** Reuses the columns of a nested object for the rows that contain it. */
export function columnsVia<Whole, Part>(partOf: (whole: Whole) => Part, columns: Columns<Part>): Columns<Whole> {
  return Object.fromEntries(
    Object.entries(columns).map(([name, cell]) => [name, (whole: Whole) => cell(partOf(whole))]),
  );
}
