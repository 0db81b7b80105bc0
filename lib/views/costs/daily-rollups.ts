// Lets a report on a long range read daily rollups, which have far fewer rows than quarter-hour ones. Each UTC day's
// spend is dated at its noon. If a boundary of the report falls inside a UTC day, the spend on the far side of that
// boundary is read from the quarter hours, subtracted from the noon row and added at its own time.
import { and, type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import { hosts, sources } from '@/db/schema/hosts';
import { dailyRollups, sourceRollups, spend, spendRollups } from '@/db/schema/ledger';
import { sum } from '@/lib/base/collections';
import { DAY, SECOND } from '@/lib/base/time';
import { SPEND_FIELDS } from '@/lib/costs/spend';
import { SOURCE_TAGS } from '@/lib/costs/store/source-rollups';

/** The part of a UTC day that a boundary separates from that day's noon. */
interface PartialDay {
  from: number;
  to: number;
  noon: number;
}

function partialDaysAt(boundaries: number[]): PartialDay[] {
  const sorted = boundaries.toSorted((a, b) => a - b);
  return sorted
    .map((boundary, index) => {
      const midnight = Math.floor(boundary / DAY) * DAY;
      const noon = midnight + DAY / 2;
      return boundary <= noon
        ? { from: Math.max(midnight, sorted[index - 1] ?? midnight), to: boundary, noon }
        : { from: boundary, to: Math.min(midnight + DAY, sorted[index + 1] ?? Number.POSITIVE_INFINITY), noon };
    })
    .filter(({ from, to }) => from < to);
}

/** Beyond this share of a range, as with days in a zone far from UTC, reading all of `spend` once is faster. */
const MAX_PARTIAL_SHARE = 0.2;

export function splitsLittle(boundaries: number[]): boolean {
  const partialDays = partialDaysAt(boundaries);
  const [first, last] = [partialDays[0]?.from ?? 0, partialDays.at(-1)?.to ?? 0];
  const partialMs = sum(partialDays.map(({ from, to }) => to - from));
  return partialMs <= Math.max(DAY, MAX_PARTIAL_SHARE * (last - first));
}

const eachFigure = (write: (column: string) => string): SQL =>
  sql.raw(SPEND_FIELDS.map((field) => `${write(spendRollups[field].name)} as ${spendRollups[field].name}`).join());

interface Split {
  from?: number;
  to?: number;
  /** These include `from` and `to`. */
  boundaries: number[];
}

/** Returns a subquery to use in place of the range of `quarters`. Between any two boundaries, both have the same sums. */
function splitAt({ from, to, boundaries }: Split, days: PgTable, quarters: SQL, key: SQL): SQL {
  const partialDays = partialDaysAt(boundaries);
  // Times are passed as numbers, because the last day can end in a year whose ISO form Postgres cannot parse.
  const times = (field: keyof PartialDay): SQL =>
    sql`array(select to_timestamp(ms / 1000) from unnest(${sql.param(partialDays.map((one) => String(one[field])))}::text[]::float8[]) as ms)`;
  // Moving the bounds instead of each row's time lets Postgres use the index, and spares it a sum for each row.
  const isInRange = (time: SQL, earlierByMs: number): SQL => {
    const bound = (at: number): SQL => sql`to_timestamp(${(at - earlierByMs) / SECOND}::float8)`;
    const ends = [
      from !== undefined && sql`${time} >= ${bound(from)}`,
      to !== undefined && sql`${time} < ${bound(to)}`,
    ];
    return and(...ends.filter((end) => end !== false)) ?? sql`true`;
  };
  return sql`(
    with parts as materialized (
      select start, noon, part.*
      from unnest(${times('from')}, ${times('to')}, ${times('noon')}) as partial_day(start, stop, noon), lateral (
        select ${key}, ${eachFigure((column) => `sum(${column})::bigint`)} from ${quarters}
        where quarter >= start and quarter < stop group by ${key}
      ) as part
    )
    select day + interval '12 hours' as quarter, ${key}, ${eachFigure((column) => column)} from ${days}
    where ${isInRange(sql`day`, DAY / 2)}
    union all
    select moved.at, ${key}, ${eachFigure((column) => `sign * ${column}`)}
    from parts, lateral (values (start, 1), (noon, -1)) as moved(at, sign) where ${isInRange(sql`moved.at`, 0)}
  )`;
}

/** Use this in place of `spend_rollups`. */
export const dailyRollupsSplitAt = (split: Split): SQL =>
  sql`${splitAt(split, dailyRollups, sql`${spendRollups}`, sql`project, model`)} as ${spendRollups}`;

/** Use this in place of `spend` with its source and host. It has only those columns of a source that the rollup keeps. */
export function sourceRollupsSplitAt(split: Split): SQL {
  // The limit keeps Postgres to the index. With a plain join it may read all sources again for each boundary.
  const quarters = sql`${spend} left join lateral (
    select ${SOURCE_TAGS} from ${sources} where ${sources.id} = ${spend.sourceId} limit 1) as tags on true`;
  return sql`${splitAt(split, sourceRollups, quarters, sql`project, model, ${SOURCE_TAGS}`)} as ${spend}
    cross join lateral (select ${SOURCE_TAGS}) as ${sources} left join ${hosts} on ${hosts.id} = ${sources.hostId}`;
}
