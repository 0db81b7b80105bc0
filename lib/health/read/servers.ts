import { sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { serverSightings } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { toIso } from '@/lib/time';
import type { ServerState } from '../servers';
import { type HealthScope, inProject } from './scope';

/** One MCP server, as one project's sessions on one host last saw it. */
export interface ServerCell {
  server: string;
  project: string;
  host: string;
  state: ServerState;
  /** It is broken, or it was required or usual when it stopped being connected. */
  isLost: boolean;
  /** The first session of the unbroken row of them that have seen it so, and that session's CLI version. */
  since: string;
  version: string | null;
  sinceSessionId: string;
  sessions: number;
  lastSeenAt: string;
}

/** `pending` proves nothing, so it counts only where nothing else was seen. */
export async function loadServerCells(db: Db, scope: HealthScope): Promise<ServerCell[]> {
  const rows = await db.execute<Omit<ServerCell, 'since' | 'lastSeenAt'> & { since: number; lastSeenAt: number }>(sql`
    with seen as (
      select ${serverSightings}.*, ${sessions.project}, ${sessions.version}, ${hosts.name} as host,
        bool_and(${serverSightings.state} = 'pending') over cell as only_pending
      from ${serverSightings}
      join ${sessions} on ${sessions.id} = ${serverSightings.sessionId}
      join ${hosts} on ${hosts.id} = ${sessions.hostId}
      where ${serverSightings.at} >= ${toIso(scope.from)} and ${hosts.retiredAt} is null and ${inProject(scope)}
      window cell as (partition by ${serverSightings.server}, ${sessions.project}, ${hosts.name})
    ), ranked as (
      select *, row_number() over (partition by server, project, host order by at desc, session_id) as place,
        row_number() over (partition by server, project, host, state order by at desc, session_id) as place_in_state
      from seen where state <> 'pending' or only_pending
    )
    select server, project, host, state, count(*)::int as sessions, bool_or(is_fault) as "isLost",
      (extract(epoch from min(at)) * 1000)::float8 as since, (extract(epoch from max(at)) * 1000)::float8 as "lastSeenAt",
      (array_agg(version order by at))[1] as version, (array_agg(session_id order by at))[1] as "sinceSessionId"
    from ranked where place = place_in_state
    group by server, project, host, state
    order by server, project, host`);
  return rows.map((row) => ({ ...row, since: toIso(row.since), lastSeenAt: toIso(row.lastSeenAt) }));
}
