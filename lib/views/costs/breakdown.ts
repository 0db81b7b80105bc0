// Builds the rows of the cost review's tables. Pages import this file as well as the exports, so both show the same
// rows.
import type { CostFigures } from '@/lib/costs/figures';
import { BASES, type Basis, CAUSES, type Cause, fieldOf, isPart } from './measures';
import type { CostGroup } from './report';
import type { ContextSizes, CostReview } from './review';

interface Amount {
  dollars: number;
  /** The figures that the amount comes from. They say whether it is estimated or unpriced. */
  figures: CostFigures;
}

export interface KindSpend extends Amount {
  kind: keyof CostFigures['listUsdByKind'];
  tokens: number | null;
}

export interface CauseSpend extends Amount {
  cause: Cause;
  /** The total that `dollars` is a share of. */
  whole: number;
}

export type ResumeOverhead = CostGroup & Partial<ContextSizes>;

export function spendByKind(figures: CostFigures): KindSpend[] {
  const { tokens, listUsdByKind } = figures;
  return (Object.entries(listUsdByKind) as [KindSpend['kind'], number][])
    .map(([kind, dollars]) => ({ kind, tokens: kind === 'webSearches' ? null : tokens[kind], dollars, figures }))
    .filter((row) => row.tokens !== null || row.dollars > 0);
}

/** Returns the most expensive cause first. */
export function spendByCause(total: CostFigures, { waste }: CostReview, basis: Basis): CauseSpend[] {
  return CAUSES.map((cause) => {
    const [figures, whole] = isPart(cause) ? [total, total.listCostUsd] : [waste[cause], total[BASES[basis]]];
    return { cause, figures, dollars: figures[fieldOf(cause, basis)], whole };
  }).sort((a, b) => b.dollars - a.dollars);
}

export function resumeOverheads(projects: CostGroup[], { contexts }: CostReview): ResumeOverhead[] {
  const sizes = new Map(contexts.map((context) => [context.project, context]));
  return projects.map((group) => ({ ...group, ...sizes.get(group.key) })).sort((a, b) => b.carriedUsd - a.carriedUsd);
}
