/** Returns the value below which this share of the values lie, or undefined if there are none. */
export const percentile = (values: number[], share: number): number | undefined =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];

export const median = (values: number[]): number | undefined => percentile(values, 0.5);
