// The quarter hours of a long range, from far fewer rows. Each UTC day counts whole, at its noon. Where a range or a
// reader's own day begins at another time than midnight UTC, the part of that day which lies on the other side of that
// cut from its noon is taken off the noon, and counted where it belongs.
import { type SQL, sql } from 'drizzle-orm';
import { dailyRollups, spendRollups } from '@/db/schema/ledger';
import { DAY } from '@/lib/base/time';
import { SPEND_FIELDS } from '@/lib/costs/spend';

interface Offcut {
  from: number;
  to: number;
  noon: number;
}

function offcutsAt(cuts: number[]): Offcut[] {
  const sorted = cuts.toSorted((a, b) => a - b);
  return sorted
    .map((cut, index) => {
      const midnight = Math.floor(cut / DAY) * DAY;
      const noon = midnight + DAY / 2;
      return cut <= noon
        ? { from: Math.max(midnight, sorted[index - 1] ?? midnight), to: cut, noon }
        : { from: cut, to: Math.min(midnight + DAY, sorted[index + 1] ?? Number.POSITIVE_INFINITY), noon };
    })
    .filter(({ from, to }) => from < to);
}

const eachFigure = (write: (column: string) => string): SQL =>
  sql.raw(SPEND_FIELDS.map((field) => `${write(spendRollups[field].name)} as ${spendRollups[field].name}`).join());

/** Stands in for the table of quarter hours, under its name. Between any two of `cuts`, both add up to the same. */
export function rollupsCutAt(cuts: number[]): SQL {
  const offcuts = offcutsAt(cuts);
  // As numbers, since the last day's end can lie in a year that has no ISO form which Postgres reads.
  const times = (field: keyof Offcut): SQL =>
    sql`array(select to_timestamp(ms / 1000) from unnest(${sql.param(offcuts.map((one) => String(one[field])))}::text[]::float8[]) as ms)`;
  return sql`(
    with parts as materialized (
      select start, noon, part.*
      from unnest(${times('from')}, ${times('to')}, ${times('noon')}) as offcut(start, stop, noon), lateral (
        select project, model, ${eachFigure((column) => `sum(${column})::bigint`)} from ${spendRollups}
        where quarter >= start and quarter < stop group by project, model
      ) as part
    )
    select day + interval '12 hours' as quarter, project, model, ${eachFigure((column) => column)} from ${dailyRollups}
    union all
    select moved.at, project, model, ${eachFigure((column) => `sign * ${column}`)}
    from parts, lateral (values (start, 1), (noon, -1)) as moved(at, sign)
  ) as ${spendRollups}`;
}
