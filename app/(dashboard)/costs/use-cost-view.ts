import { parseAsString, parseAsStringLiteral, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import { viewerTimeZone } from '@/app/_data/days';
import { type DimensionParsers, useDimensionParsers } from '@/app/_data/use-dimension-parsers';
import { useNow } from '@/app/_data/use-now';
import { type Params, projectPath, withParams } from '@/lib/base/paths';
import type { CostFigures } from '@/lib/costs/figures';
import { BASES, type Basis } from '@/lib/views/costs/measures';
import { lastDays, type Range, rangeBefore, rangeOf } from './range';

export const parseAsBasis = parseAsStringLiteral<Basis>(['reported', 'list']).withDefault('reported');

export const DEFAULT_DAYS = 30;

const URL_STATE = {
  basis: parseAsBasis,
  days: parseAsString.withDefault(String(DEFAULT_DAYS)),
  start: parseAsString,
  end: parseAsString,
  from: parseAsString,
  to: parseAsString,
  by: parseAsString,
};

type State = UseQueryStatesReturn<DimensionParsers & typeof URL_STATE>;

export interface CostView {
  state: State[0];
  change: State[1];
  range: Range;
  /** If the URL names no range that can be read, `range` is the default one. */
  isRangeValid: boolean;
  before: Range;
  /** These are the page's choices, as the query of a link to another cost page. */
  choices: Params;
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

/** Links to a project's page with the range, basis and filters of another cost page. */
export const projectHref = (name: string, choices: Params): string =>
  withParams(projectPath(name), { ...choices, project: null, by: null });

/** Reads and changes a cost page's state, which is kept in its URL. A project's own page passes `project`. */
export function useCostView(project?: string): CostView {
  const [state, change] = useQueryStates({ ...useDimensionParsers(), ...URL_STATE });
  const now = useNow();
  const { days, start, end, from, to, by, basis, ...filters } = state;
  const chosen = rangeOf(state, now);
  const range = chosen ?? lastDays(DEFAULT_DAYS, now);
  const isPreset = !(start || end || from || to);
  const ownBasis = basis === 'list' ? basis : null;
  const choices = { ...state, days: isPreset ? days : null, basis: ownBasis };
  const narrowed = { ...filters, ...(project && { project }), ...paramsOf(range) };
  return {
    state,
    change,
    range,
    isRangeValid: chosen !== undefined,
    before: rangeBefore(range, days === 'month' && isPreset, now),
    choices,
    by: by ?? (project ? 'model' : 'project'),
    scope: { ...narrowed, timeZone: viewerTimeZone() },
    dollarsOf: (figures) => figures[BASES[basis]],
    sessionsHref: (narrower) =>
      withParams('/costs/sessions', {
        ...narrowed,
        basis: ownBasis,
        ...narrower,
        back: withParams('', choices).slice(1),
      }),
  };
}
