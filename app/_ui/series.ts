export interface Series {
  /** Undefined for all that are too small to have a colour each. */
  key?: string;
  label: string;
  colour: string;
}

const COLOURS = 8;

export const OTHER_COLOUR = 'var(--color-series-other)';

const preferredColour = (name: string): number =>
  [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % COLOURS;

/** A colour follows from the key, and gives way only to another key on the chart that wants the same. */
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

/** One sum for each series, in their order. */
export function valuesOf(series: Series[], parts: { key: string; value: number }[]): number[] {
  const named = new Set(series.map(({ key }) => key));
  return series.map(({ key }) =>
    parts
      .filter((part) => (key === undefined ? !named.has(part.key) : part.key === key))
      .reduce((sum, part) => sum + part.value, 0),
  );
}
