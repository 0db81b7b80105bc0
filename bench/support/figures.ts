// These helpers time work, summarise the times and print the results.
import { setTimeout as sleep } from 'node:timers/promises';

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function repeated(rounds: number, measure: (round: number) => Promise<number>): Promise<number[]> {
  const results: number[] = [];
  for (let round = 0; round < rounds; round++) results.push(await measure(round));
  return results;
}

export const formatNumber = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export function report(what: string, value: number | string, unit = ''): void {
  console.log(`  ${what}: ${typeof value === 'number' ? formatNumber(value) : value} ${unit}`.trimEnd());
}

export async function until(what: string, holds: () => Promise<unknown>, limitMs = 600_000): Promise<void> {
  for (const end = Date.now() + limitMs; !(await holds()); await sleep(200))
    if (Date.now() > end) throw new Error(`Gave up waiting until ${what}.`);
}
