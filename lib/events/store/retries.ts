import { type SQL, sql } from 'drizzle-orm';
import { events } from '@/db/schema/events';
import { toIso } from '@/lib/base/time';

/** A query for the API retries in a range, with the columns `session_id`, `at`, `http_status` and `format`. */
export function retryEvents({ from, to }: { from?: number; to?: number }): SQL {
  return sql`(
    select session_id, at, (record -> 'meta' ->> 'httpStatus')::float8 as http_status, record ->> 'origin' as format
    from ${events}
    where kind = 'retry' ${from === undefined ? sql`` : sql`and at >= ${toIso(from)}`} ${to === undefined ? sql`` : sql`and at < ${toIso(to)}`})`;
}
