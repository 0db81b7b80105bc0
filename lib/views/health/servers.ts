import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { mcpServerStates } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { compoundKey } from '@/lib/base/collections';
import { DAY, toIso } from '@/lib/base/time';
import type { ServerState } from '@/lib/health/servers';
import { type HealthScope, inProject } from './scope';

/** One MCP server, as one project's sessions on one host last saw it. */
export interface ServerCell {
  server: string;
  project: string;
  host: string;
  state: ServerState;
  /** It is broken, or it was required or usual when it stopped being connected. */
  isLost: boolean;
  /** The first session of the unbroken row of them that have seen it connected, or not, and that session's CLI version. */
  since: string;
  version: string | null;
  sinceSessionId: string;
  sessions: number;
  lastSeenAt: string;
}

const LOOK_BACK_MS = 90 * DAY;

/** `pending` proves nothing, so it counts only where nothing else was seen. */
async function loadCells(db: Db, scope: HealthScope, servers?: string[]): Promise<ServerCell[]> {
  const rows = await db.execute<Omit<ServerCell, 'since' | 'lastSeenAt'> & { since: number; lastSeenAt: number }>(sql`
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

const keyOf = ({ server, project, host }: ServerCell): string => compoundKey(server, project, host);

/** A loss may have begun before the range, so for those that are not connected it looks further back. */
export async function loadServerCells(db: Db, scope: HealthScope): Promise<ServerCell[]> {
  const cells = await loadCells(db, scope);
  const doubtful = cells.filter(({ state }) => state !== 'connected').map(({ server }) => server);
  if (doubtful.length === 0) return cells;
  const longer = await loadCells(db, { ...scope, from: Math.max(0, scope.from - LOOK_BACK_MS) }, doubtful);
  const byKey = new Map(longer.map((cell) => [keyOf(cell), cell]));
  return cells.map((cell) => byKey.get(keyOf(cell)) ?? cell);
}
