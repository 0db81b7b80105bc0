import { and, eq, getTableColumns, isNull, max, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { tokens } from '@/db/schema/access';
import { hosts, sources } from '@/db/schema/hosts';
import { rejectedEvents } from '@/db/schema/rejections';
import { sessions } from '@/db/schema/sessions';
import { personOf, personSchema } from '@/lib/access/people';
import { toIso } from '@/lib/base/time';
import { OFFLINE_AFTER_MS } from '@/lib/hosts/presence';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';

export const hostSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  isNameChosen: z.boolean().describe('An admin gave it this name.'),
  otherName: z
    .string()
    .nullable()
    .describe('Another name that it has reported, such as a second machine’s that shares its home.'),
  person: personSchema.nullable().describe('The user whose personal token it uses, or else the one it was given to.'),
  assignedTo: z.string().nullable().describe('The id of the user that an admin gave it to.'),
  user: z.string().nullable().describe('One of the machine’s accounts under which its agent has run.'),
  token: z
    .object({ id: z.string(), name: z.string() })
    .nullable()
    .describe('The token that it last sent with. Null for the admin token, or if the caller may not see settings.'),
  agentVersion: z.string(),
  ephemeral: z.boolean().describe('The host is a CI pipeline.'),
  alwaysOn: z.boolean().describe('An alert fires when the host goes silent, even if it has no live run.'),
  state: z
    .enum(['online', 'quiet', 'offline', 'revoked'])
    .describe(
      '`quiet` is not a fault: a host that only uses `run` sends nothing between runs. `revoked` is said of its token.',
    ),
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
const ofToken = <Value>(column: string): SQL<Value> =>
  sql`(select ${sql.raw(column)} from ${tokens} as token where token.id = ${qualified(hosts.tokenId)})`;
const number = (query: SQL): SQL<number> => sql`(${query})`.mapWith(Number);

function stateOf(
  host: Pick<HostSummary, 'ephemeral' | 'alwaysOn' | 'liveRuns'> & { heardAt: number; isRevoked: boolean },
  now: number,
): HostSummary['state'] {
  if (host.isRevoked) return 'revoked';
  if (now - host.heardAt < OFFLINE_AFTER_MS) return 'online';
  return (host.liveRuns > 0 || host.alwaysOn) && !host.ephemeral ? 'offline' : 'quiet';
}

export async function listHosts(
  db: Db,
  { limit, cursor }: PageQuery,
  now: number,
  seesTokens = false,
): Promise<Page<HostSummary>> {
  const after = decodeCursor(cursor, z.tuple([z.string(), z.string()]));
  const total = (column: 'skippedLines' | 'shedEvents' | 'droppedEvents'): SQL<number> =>
    number(sql`coalesce(sum(${sources[column]}), 0)`);
  const rows = await db
    .select({
      host: hosts,
      person: personOf(sql`coalesce(${ofToken('token.person_id')}, ${qualified(hosts.personId)})`),
      token: ofToken<HostSummary['token']>(`jsonb_build_object('id', token.id, 'name', token.name)`),
      isRevoked: sql<boolean>`${ofToken('token.revoked_at')} is not null`,
      user: max(sources.user),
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
    ({ host, token, isRevoked, ...counts }) => ({
      id: host.id,
      name: host.name,
      isNameChosen: host.nameHeardAt === null,
      otherName: host.otherName,
      assignedTo: host.personId,
      token: seesTokens ? token : null,
      agentVersion: host.agentVersion,
      ephemeral: host.ephemeral,
      alwaysOn: host.alwaysOn,
      backlogBytes: host.backlogBytes,
      ...counts,
      state: stateOf({ ...host, ...counts, isRevoked }, now),
      lastContactAt: toIso(host.heardAt),
    }),
    ({ host }) => [host.name, host.id],
  );
}
