// Turns filters and groupings by dimension into SQL.
import { and, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { hosts, sources } from '@/db/schema/hosts';
import { type spend, spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { NONE } from '@/lib/base/paths';
import type { Dimension } from '../dimension';
import { DIMENSIONS } from '../dimensions';
import type { DimensionFilter } from './params';

export type SpendTable = typeof spend | typeof spendRollups;

/** Every session has a host and a source. These are left joins because Postgres skips a left join that nothing reads. */
export const JOIN_HOST_AND_SOURCE = sql`left join ${hosts} on ${hosts.id} = ${sessions.hostId} left join ${sources} on ${sources.id} = ${sessions.sourceId}`;

const valueIn = (table: SpendTable, { value, spendValue, rollupValue }: Dimension): SQLWrapper =>
  (table === spendRollups ? rollupValue : spendValue) ?? value;

const atKey = (object: SQLWrapper, key: string): SQL => sql`((${object}) ->> ${key}::text)`;

const orNone = (value: SQLWrapper): SQL<string> => sql`coalesce(${value}, ${NONE})`;

/** `coalesce` would keep Postgres from using an index, so only a filter for missing values has it. */
const equals = (value: SQLWrapper, wanted: string): SQL =>
  sql`(${wanted === NONE ? orNone(value) : value}) = ${wanted}`;

function matches({ hasKeys }: Dimension, value: SQLWrapper, wanted: string): SQL {
  if (!hasKeys) return equals(value, wanted);
  const [key = '', ...rest] = wanted.split('=');
  return equals(atKey(value, key), rest.join('='));
}

function allFilters(
  filter: DimensionFilter,
  conditionOf: (dimension: Dimension, wanted: string) => SQL,
): SQL | undefined {
  return and(
    ...DIMENSIONS.map((dimension) => {
      const wanted = filter[dimension.name];
      return wanted === undefined ? undefined : conditionOf(dimension, wanted);
    }),
  );
}

/** The query must read `sessions` with `JOIN_HOST_AND_SOURCE`. */
export const sessionMatches = (filter: DimensionFilter): SQL | undefined =>
  allFilters(
    filter,
    (dimension, wanted) => dimension.matchesSession?.(wanted) ?? matches(dimension, dimension.value, wanted),
  );

/** A query on `spend` must join each row's session, host and source. A query on the rollups must fit them. */
export const spendMatches = (table: SpendTable, filter: DimensionFilter): SQL | undefined =>
  allFilters(filter, (dimension, wanted) => matches(dimension, valueIn(table, dimension), wanted));

export function groupKeyOf(table: SpendTable, dimension: Dimension, key: string): SQL<string> {
  const value = valueIn(table, dimension);
  return orNone(dimension.hasKeys ? atKey(value, key) : value);
}

const NOT_IN_ROLLUPS = DIMENSIONS.filter(({ rollupValue }) => !rollupValue).map(({ name }) => name);

/** Drops the filters that the rollups cannot apply. */
export const widenToRollups = <Filter extends DimensionFilter>(filter: Filter): Filter => ({
  ...filter,
  ...Object.fromEntries(NOT_IN_ROLLUPS.map((name) => [name, undefined])),
});
