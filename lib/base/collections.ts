export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Returns one item for each key, by merging the items that share it. */
export function mergeBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string,
  merge: (a: Item, b: Item) => Item,
): Item[] {
  return [...groupBy(items, keyOf).values()].map((group) => group.reduce(merge));
}

/** Joins the parts with NUL, which no id contains, so that different parts never give the same key. */
export const compoundKey = (...parts: (string | number)[]): string => parts.join('\0');

/** Compares by code unit, so that the order is the same in every locale. */
export const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export function chunksOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Returns each value once, without null and undefined. */
export const distinctValues = <Value>(values: (Value | null | undefined)[]): Value[] => [
  ...new Set(values.filter((value) => value != null)),
];

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
