// The dollar figures that lead to sessions. The page's code reads this too.
import type { CostFigures } from '../figures';

export const BASES = { reported: 'costUsd', list: 'listCostUsd' } as const;
export type Basis = keyof typeof BASES;

/** Parts of a session's list cost. */
export const PARTS = {
  carried: 'carriedUsd',
  expired: 'cacheExpiredUsd',
  broken: 'cacheBrokenUsd',
  subagents: 'subagentUsd',
} as const;

/** Kinds of session, of which all the spend counts. */
export const WASTES = ['failed', 'lost', 'looped'] as const;
export type Waste = (typeof WASTES)[number];

export type Measure = 'all' | keyof typeof PARTS | Waste;
export const MEASURES = ['all', ...Object.keys(PARTS), ...WASTES] as [Measure, ...Measure[]];

export type DollarField = (typeof BASES)[Basis] | (typeof PARTS)[keyof typeof PARTS];

export const isPart = (measure: Measure): measure is keyof typeof PARTS => measure in PARTS;

export const fieldOf = (measure: Measure, basis: Basis): DollarField & keyof CostFigures =>
  isPart(measure) ? PARTS[measure] : BASES[basis];
