import { sql } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { mcpServerStates } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { compoundKey } from '@/lib/base/collections';
import { DAY, toIso } from '@/lib/base/time';
import { SERVER_STATES } from '@/lib/health/servers';
import { type HealthScope, inProject } from './scope';

/** One MCP server, as one project's sessions on one host last saw it. */
export const serverStatusSchema = z.object({
  server: z.string(),
  project: z.string(),
  host: z.string(),
  state: z.enum(SERVER_STATES),
  isLost: z.boolean().describe('The server is broken, or it was required or usual when it stopped being connected.'),
  since: z.iso.datetime().describe('When the server last changed between connected and not connected.'),
  version: z.string().nullable().describe('The CLI version of the first session after that change.'),
  sinceSessionId: z.string().describe('The first session after that change.'),
  sessions: z.int().describe('The number of sessions since that change.'),
  lastSeenAt: z.iso.datetime(),
});

export type ServerStatus = z.infer<typeof serverStatusSchema>;

const LOOK_BACK_MS = 90 * DAY;

/**
 * Finds each server's latest state and the unbroken series of sessions that saw it connected, or not connected.
 * `pending` does not say whether a server works, so it counts only if no other state was seen.
 */
async function loadStatuses(db: Db, scope: HealthScope, servers?: string[]): Promise<ServerStatus[]> {
  const rows = await db.execute<Omit<ServerStatus, 'since' | 'lastSeenAt'> & { since: number; lastSeenAt: number }>(sql`
    with seen as (
      select ${mcpServerStates}.*, ${sessions.project}, ${sessions.version}, ${hosts.name} as host,
        bool_and(${mcpServerStates.state} = 'pending') over cell as only_pending
      from ${mcpServerStates}
      join ${sessions} on ${sessions.id} = ${mcpServerStates.sessionId}
      join ${hosts} on ${hosts.id} = ${sessions.hostId}
      where ${mcpServerStates.at} >= ${toIso(scope.from)} and ${hosts.retiredAt} is null and ${inProject(scope)}
        and ${servers ? isAnyOf(mcpServerStates.server, servers) : sql`true`}
      window cell as (partition by ${mcpServerStates.server}, ${sessions.project}, ${hosts.name})
    ), ranked as (
      select *, row_number() over (partition by server, project, host order by at desc, session_id) as place,
        row_number() over (partition by server, project, host, state = 'connected' order by at desc, session_id) as place_in_state
      from seen where state <> 'pending' or only_pending
    )
    select server, project, host, (array_agg(state order by place))[1] as state, count(*)::int as sessions, bool_or(is_fault) as "isLost",
      (extract(epoch from min(at)) * 1000)::float8 as since, (extract(epoch from max(at)) * 1000)::float8 as "lastSeenAt",
      (array_agg(version order by at))[1] as version, (array_agg(session_id order by at))[1] as "sinceSessionId"
    from ranked where place = place_in_state
    group by server, project, host
    order by server, project, host`);
  return rows.map((row) => ({ ...row, since: toIso(row.since), lastSeenAt: toIso(row.lastSeenAt) }));
}

const keyOf = ({ server, project, host }: ServerStatus): string => compoundKey(server, project, host);

/** A server may have been lost before the range began, so this looks further back for those that are not connected. */
export async function loadServerStatuses(db: Db, scope: HealthScope): Promise<ServerStatus[]> {
  const statuses = await loadStatuses(db, scope);
  const notConnected = statuses.filter(({ state }) => state !== 'connected').map(({ server }) => server);
  if (notConnected.length === 0) return statuses;
  const longer = await loadStatuses(db, { ...scope, from: Math.max(0, scope.from - LOOK_BACK_MS) }, notConnected);
  const byKey = new Map(longer.map((status) => [keyOf(status), status]));
  return statuses.map((status) => byKey.get(keyOf(status)) ?? status);
}
