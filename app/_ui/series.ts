export interface Series {
  /** The key is undefined for "Others", which combines the series that are too small to have their own colour. */
  key?: string;
  label: string;
  colour: string;
}

const COLOURS = 8;

export const OTHER_COLOUR = 'var(--color-series-other)';

const preferredColour = (name: string): number =>
  [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % COLOURS;

/** A colour comes from a hash of the key, so it is the same on every chart unless two keys collide. */
export function seriesOf(largestFirst: string[], labelOf = (key: string): string => key): Series[] {
  const shown = largestFirst.slice(0, COLOURS);
  const taken = new Map<number, string>();
  for (const key of shown.toSorted()) {
    let colour = preferredColour(key);
    while (taken.has(colour)) colour = (colour + 1) % COLOURS;
    taken.set(colour, key);
  }
  const colourOf = new Map([...taken].map(([colour, key]) => [key, `var(--color-series-${colour})`]));
  const series = shown.map((key) => ({ key, label: labelOf(key), colour: colourOf.get(key) ?? OTHER_COLOUR }));
  return largestFirst.length > COLOURS ? [...series, { label: 'Others', colour: OTHER_COLOUR }] : series;
}

/** Returns one sum for each series, in the same order. */
export function valuesOf(series: Series[], parts: { key: string; value: number }[]): number[] {
  const named = new Set(series.map(({ key }) => key));
  return series.map(({ key }) =>
    parts
      .filter((part) => (key === undefined ? !named.has(part.key) : part.key === key))
      .reduce((sum, part) => sum + part.value, 0),
  );
}
