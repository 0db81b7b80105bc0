import type { SQL, SQLWrapper } from 'drizzle-orm';

/** The part of a dimension that pages need. */
export interface DimensionInfo<Name extends string = string, Plural extends string = string> {
  /** This is the query parameter, the value of `groupBy` and the flag of `runvigil report`. */
  name: Name;
  label: string;
  /** This is the field of `GET /filters` that lists the values. */
  plural: Plural;
  /** The value is a JSON object, so a filter is written `key=value` and a grouping `name:key`. */
  hasKeys?: boolean;
  /** Pages show these words in place of the values that are codes. URLs and the API keep the codes. */
  valueLabels?: Record<string, string>;
}

/** Something that costs can be grouped by, and that costs and sessions can be filtered by. */
export interface Dimension<Name extends string = string, Plural extends string = string>
  extends DimensionInfo<Name, Plural> {
  /** A session's value, from the tables `sessions`, `hosts` and `sources`. Null is reported as "(none)". */
  value: SQLWrapper;
  /** The value of a row of `spend`, if that table has its own. By default it is `value`, read from the row's own source. */
  spendValue?: SQLWrapper;
  /** The value of a row of `spend_rollups`, if the rollups are kept by this dimension. Reports on those are faster. */
  rollupValue?: SQLWrapper;
  /** The value of a row of `spend` needs only what `source_rollups` keeps, which also makes reports faster. */
  isInSourceRollups?: boolean;
  /** Selects the sessions that a filter keeps. By default they are those whose `value` equals the filter's. */
  matchesSession?(value: string): SQL;
  /** A query for the values that a filter offers. By default they are the values of the latest sessions. */
  choices?: SQL;
}

export const defineDimension = <Name extends string, Plural extends string>(
  dimension: Dimension<Name, Plural>,
): Dimension<Name, Plural> => dimension;
