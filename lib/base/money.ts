import { sum } from './collections';

const NANOS_PER_DOLLAR = 1e9;

export const toNanos = (dollars: number): number => Math.round(dollars * NANOS_PER_DOLLAR);

export const toDollars = (nanos: number): number => nanos / NANOS_PER_DOLLAR;

/** Splits a whole number in proportion to the weights, into whole numbers that add up to it exactly. */
export function apportion(total: number, weights: number[]): number[] {
  const allWeight = sum(weights);
  if (allWeight === total) return weights;
  let weightSoFar = 0;
  let given = 0;
  return weights.map((weight, index) => {
    weightSoFar += weight;
    const due = index === weights.length - 1 ? total : Math.round(total * (weightSoFar / (allWeight || 1)));
    const part = due - given;
    given = due;
    return part;
  });
}
