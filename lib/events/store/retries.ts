import { and, gte, isNotNull, lt, type SQL, sql } from 'drizzle-orm';
import { eventChunks, events } from '@/db/schema/events';
import { toIso } from '@/lib/base/time';

/** A query for the API retries in a range, with the columns `session_id`, `at`, `http_status` and `format`. */
export function retryEvents({ from, to }: { from?: number; to?: number }): SQL {
  const isInRange = and(
    sql`true`,
    from === undefined ? undefined : gte(sql`at`, toIso(from)),
    to === undefined ? undefined : lt(sql`at`, toIso(to)),
  );
  const { lastRetryAt } = eventChunks;
  return sql`(
    select * from (
      select session_id, at, (record -> 'meta' ->> 'httpStatus')::float8 as http_status, record ->> 'origin' as format
      from ${events} where kind = 'retry'
      union all
      select session_id, to_timestamp(packed.at / 1000), "httpStatus", format
      from ${eventChunks}, json_to_recordset(retries) as packed(at float8, "httpStatus" float8, format text)
      where ${from === undefined ? isNotNull(lastRetryAt) : gte(lastRetryAt, from)}
    ) as retries where ${isInRange})`;
}
