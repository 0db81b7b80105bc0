// The lines of the review's tables, which the page and the exports share.
import type { CostFigures } from '@/lib/costs/figures';
import { BASES, type Basis, CAUSES, type Cause, fieldOf, isPart } from './measures';
import type { CostGroup } from './report';
import type { ContextSizes, CostReview } from './review';

interface Part {
  dollars: number;
  /** What it is made of, and so takes its marks from. */
  figures: CostFigures;
}

export interface KindSpend extends Part {
  kind: keyof CostFigures['listUsdByKind'];
  tokens: number | null;
}

export interface Finding extends Part {
  cause: Cause;
  /** The sum of which it is a share. */
  whole: number;
}

export type ResumeOverhead = CostGroup & Partial<ContextSizes>;

export function spendByKind(figures: CostFigures): KindSpend[] {
  const { tokens, listUsdByKind } = figures;
  return (Object.entries(listUsdByKind) as [KindSpend['kind'], number][])
    .map(([kind, dollars]) => ({ kind, tokens: kind === 'webSearches' ? null : tokens[kind], dollars, figures }))
    .filter((line) => line.tokens !== null || line.dollars > 0);
}

/** Dearest first. */
export function findingsOf(total: CostFigures, { waste }: CostReview, basis: Basis): Finding[] {
  return CAUSES.map((cause) => {
    const [figures, whole] = isPart(cause) ? [total, total.listCostUsd] : [waste[cause], total[BASES[basis]]];
    return { cause, figures, dollars: figures[fieldOf(cause, basis)], whole };
  }).sort((a, b) => b.dollars - a.dollars);
}

export function resumeOverheads(projects: CostGroup[], { contexts }: CostReview): ResumeOverhead[] {
  const sizes = new Map(contexts.map((context) => [context.project, context]));
  return projects.map((group) => ({ ...group, ...sizes.get(group.key) })).sort((a, b) => b.carriedUsd - a.carriedUsd);
}
