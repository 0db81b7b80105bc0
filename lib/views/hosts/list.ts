import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { rejectedEvents } from '@/db/schema/rejections';
import { sessions } from '@/db/schema/sessions';
import { OFFLINE_AFTER_MS } from '@/lib/hosts/presence';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';

export interface HostSummary {
  id: string;
  name: string;
  agentVersion: string;
  ephemeral: boolean;
  /** Its silence is an alert even when it runs nothing. */
  alwaysOn: boolean;
  /** `quiet` is no fault: a host that only uses `run` says nothing between runs. */
  state: 'online' | 'quiet' | 'offline';
  lastContactAt: string;
  liveRuns: number;
  backlogBytes: number;
  skippedLines: number;
  /** Events that lost their content, and events lost whole, because the spool was full. */
  shedEvents: number;
  droppedEvents: number;
  /** Events that the server could not accept and set aside. */
  rejectedEvents: number;
}

const HOST_ID = qualified(hosts.id);
const number = (query: SQL): SQL<number> => sql`(${query})`.mapWith(Number);

function stateOf(
  host: Pick<HostSummary, 'ephemeral' | 'alwaysOn' | 'liveRuns'> & { heardAt: number },
  now: number,
): HostSummary['state'] {
  if (now - host.heardAt < OFFLINE_AFTER_MS) return 'online';
  return (host.liveRuns > 0 || host.alwaysOn) && !host.ephemeral ? 'offline' : 'quiet';
}

export async function listHosts(db: Db, { limit, cursor }: PageQuery, now: number): Promise<Page<HostSummary>> {
  const after = decodeCursor(cursor, z.tuple([z.string(), z.string()]));
  const total = (column: 'skippedLines' | 'shedEvents' | 'droppedEvents'): SQL<number> =>
    number(sql`coalesce(sum(${sources[column]}), 0)`);
  const rows = await db
    .select({
      host: hosts,
      skippedLines: total('skippedLines'),
      shedEvents: total('shedEvents'),
      droppedEvents: total('droppedEvents'),
      liveRuns: number(
        sql`select count(*) from ${sessions} where ${sessions.live} and ${sessions.hostId} = ${HOST_ID}`,
      ),
      rejectedEvents: number(
        sql`select count(*) from ${rejectedEvents} join ${sources} as origin on origin.id = ${rejectedEvents.sourceId} where origin.host_id = ${HOST_ID}`,
      ),
    })
    .from(hosts)
    .leftJoin(sources, eq(sources.hostId, hosts.id))
    .where(and(isNull(hosts.retiredAt), after && sql`(${hosts.name}, ${hosts.id}) > ${after}`))
    .groupBy(hosts.id)
    .orderBy(hosts.name, hosts.id)
    .limit(limit + 1);

  return pageOf(
    rows,
    limit,
    ({ host: { heardAt, retiredAt: _retiredAt, ...host }, ...counts }) => ({
      ...host,
      ...counts,
      state: stateOf({ heardAt, ...host, ...counts }, now),
      lastContactAt: new Date(heardAt).toISOString(),
    }),
    ({ host }) => [host.name, host.id],
  );
}
