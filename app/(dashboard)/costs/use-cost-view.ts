import { parseAsString, parseAsStringLiteral, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import { viewerTimeZone } from '@/app/_data/days';
import { type DimensionParsers, useDimensionParsers } from '@/app/_data/use-dimension-parsers';
import { useNow } from '@/app/_data/use-now';
import { type Params, withParams } from '@/lib/base/paths';
import type { CostFigures } from '@/lib/costs/figures';
import { BASES, type Basis } from '@/lib/views/costs/measures';
import { type Range, rangeBefore, rangeOf } from './range';

export const parseAsBasis = parseAsStringLiteral<Basis>(['reported', 'list']).withDefault('reported');

const URL_STATE = {
  basis: parseAsBasis,
  days: parseAsString.withDefault('30'),
  start: parseAsString,
  end: parseAsString,
  by: parseAsString,
};

type State = UseQueryStatesReturn<DimensionParsers & typeof URL_STATE>;

export interface CostView {
  state: State[0];
  change: State[1];
  range: Range;
  before: Range;
  /** This is the grouping of the chart and the table, such as `project` or `label:team`. */
  by: string;
  /** These are the range and the filters, as query parameters of the API. */
  scope: Params;
  dollarsOf(figures: CostFigures): number;
  /** Links to the sessions behind a figure. `narrower` adds filters to those of the page. */
  sessionsHref(narrower?: Params): string;
}

export const paramsOf = ({ from, to }: Range): Params => ({ from: from.toISOString(), to: to.toISOString() });

/** Returns the filter that selects one group of a grouping such as `host` or `label:team`. */
export function filterFor(by: string, value: string): Params {
  const [name = by, ...key] = by.split(':');
  return { [name]: key.length > 0 ? `${key.join(':')}=${value}` : value };
}

/** Reads and changes a cost page's state, which is kept in its URL. A project's own page passes `project`. */
export function useCostView(project?: string): CostView {
  const [state, change] = useQueryStates({ ...useDimensionParsers(), ...URL_STATE });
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
