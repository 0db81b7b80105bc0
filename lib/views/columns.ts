export type Cell = string | number | boolean | null;

/** A table's headings, each with the way to its cell. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;

export function columnsVia<Whole, Part>(partOf: (whole: Whole) => Part, columns: Columns<Part>): Columns<Whole> {
  return Object.fromEntries(
    Object.entries(columns).map(([name, cell]) => [name, (whole: Whole) => cell(partOf(whole))]),
  );
}
