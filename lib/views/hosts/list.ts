import { and, eq, getTableColumns, isNull, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { rejectedEvents } from '@/db/schema/rejections';
import { sessions } from '@/db/schema/sessions';
import { toIso } from '@/lib/base/time';
import { OFFLINE_AFTER_MS } from '@/lib/hosts/presence';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';

export const hostSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  agentVersion: z.string(),
  ephemeral: z.boolean().describe('The host is a CI pipeline.'),
  alwaysOn: z.boolean().describe('An alert fires when the host goes silent, even if it has no live run.'),
  state: z
    .enum(['online', 'quiet', 'offline'])
    .describe('`quiet` is not a fault: a host that only uses `run` sends nothing between runs.'),
  lastContactAt: z.iso.datetime(),
  liveRuns: z.int(),
  backlogBytes: z.int(),
  skippedLines: z.int(),
  shedEvents: z.int().describe('Events that lost their content because the spool was full.'),
  droppedEvents: z.int().describe('Events that were lost entirely because the spool was full.'),
  rejectedEvents: z.int().describe('Events that the server could not accept and set aside.'),
});

export type HostSummary = z.infer<typeof hostSummarySchema>;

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
    .groupBy(...Object.values(getTableColumns(hosts)))
    .orderBy(hosts.name, hosts.id)
    .limit(limit + 1);

  return pageOf(
    rows,
    limit,
    ({ host: { heardAt, retiredAt: _retiredAt, ...host }, ...counts }) => ({
      ...host,
      ...counts,
      state: stateOf({ heardAt, ...host, ...counts }, now),
      lastContactAt: toIso(heardAt),
    }),
    ({ host }) => [host.name, host.id],
  );
}
