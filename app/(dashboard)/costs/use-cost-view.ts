import { parseAsString, parseAsStringLiteral, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import { viewerTimeZone } from '@/app/_data/days';
import { useNow } from '@/app/_data/use-now';
import { type Params, withParams } from '@/lib/base/paths';
import type { CostFigures } from '@/lib/costs/figures';
import { BASES, type Basis } from '@/lib/views/costs/measures';
import { type Range, rangeBefore, rangeOf } from './range';

export const FILTERS = {
  project: 'Project',
  model: 'Model',
  host: 'Host',
  user: 'User',
  branch: 'Branch',
  label: 'Label',
} as const;

export type Filter = keyof typeof FILTERS;

export const FILTER_STATE = {
  project: parseAsString,
  model: parseAsString,
  host: parseAsString,
  user: parseAsString,
  branch: parseAsString,
  label: parseAsString,
  basis: parseAsStringLiteral<Basis>(['reported', 'list']).withDefault('reported'),
};

const URL_STATE = {
  ...FILTER_STATE,
  days: parseAsString.withDefault('30'),
  start: parseAsString,
  end: parseAsString,
  by: parseAsString,
};

type State = UseQueryStatesReturn<typeof URL_STATE>;

export interface CostView {
  state: State[0];
  change: State[1];
  range: Range;
  before: Range;
  /** What the spend is stacked and listed by. */
  by: string;
  /** The range and the filters, as the API takes them. */
  scope: Params;
  dollarsOf(figures: CostFigures): number;
  /** The sessions behind a figure of this view. */
  sessionsHref(narrower?: Params): string;
}

export const paramsOf = ({ from, to }: Range): Params => ({ from: from.toISOString(), to: to.toISOString() });

/** The filter that picks one group of a grouping. */
export const filterFor = (by: string, key: string): Params =>
  by.startsWith('label:') ? { label: `${by.slice('label:'.length)}=${key}` } : { [by]: key };

/** All of a cost page's state, which lives in its URL. A project's own page fixes the project. */
export function useCostView(project?: string): CostView {
  const [state, change] = useQueryStates(URL_STATE);
  const now = useNow();
  const { days, start, end, by, basis, ...filters } = state;
  const range = rangeOf({ days, start, end }, now);
  const narrowed = { ...filters, ...(project && { project }), ...paramsOf(range) };
  return {
    state,
    change,
    range,
    before: rangeBefore(range, days === 'month' && !start, now),
    by: by ?? (project ? 'model' : 'project'),
    scope: { ...narrowed, timeZone: viewerTimeZone() },
    dollarsOf: (figures) => figures[BASES[basis]],
    sessionsHref: (narrower) =>
      withParams('/costs/sessions', { ...narrowed, basis: basis === 'list' ? basis : null, ...narrower }),
  };
}
