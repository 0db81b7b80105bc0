// A measure is a kind of spend that sessions can be ranked by. Pages import this file, so it must not load zod.
import type { CostFigures } from '@/lib/costs/figures';

export const BASES = { reported: 'costUsd', list: 'listCostUsd' } as const;
export type Basis = keyof typeof BASES;

/** These measures are parts of a session's list cost. */
const PARTS = {
  carried: 'carriedUsd',
  expired: 'cacheExpiredUsd',
  broken: 'cacheBrokenUsd',
  subagents: 'subagentUsd',
} as const;

/** These measures count the whole spend of the runs that went wrong in this way. */
export const WASTES = ['failed', 'lost', 'looped'] as const;
export type Waste = (typeof WASTES)[number];

export type Cause = keyof typeof PARTS | Waste;
export const CAUSES = [...Object.keys(PARTS), ...WASTES] as Cause[];

/**
 * `ended` is the unattended runs that succeeded, failed or were lost. `no_output` is those that succeeded in a session
 * which produced nothing.
 */
export type Measure = 'all' | Cause | 'ended' | 'no_output';
export const MEASURES: [Measure, ...Measure[]] = ['all', ...CAUSES, 'ended', 'no_output'];

export type DollarField = (typeof BASES)[Basis] | (typeof PARTS)[keyof typeof PARTS];

export const isPart = (measure: Measure): measure is keyof typeof PARTS => measure in PARTS;

export const fieldOf = (measure: Measure, basis: Basis): DollarField & keyof CostFigures =>
  isPart(measure) ? PARTS[measure] : BASES[basis];
