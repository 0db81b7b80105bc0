// Works out the state of each MCP server on each host and project, and since when it has had that state.
import { and, eq, gte, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { mcpServerStates } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { compoundKey } from '@/lib/base/collections';
import { DAY } from '@/lib/base/time';
import { BASELINE_SESSIONS, USUAL_SHARE } from '../check-drift';
import { hasWildcard, toLikePattern } from '../glob';
import type { ServerPlace, ServerState } from '../servers';

interface Scope {
  from: number;
  project?: string;
  server?: string;
}

interface Candidate extends ServerPlace {
  /** It is false for a server that only the policy or the project's other hosts name. */
  wasListed: boolean;
  /** It is false for a server that only transcripts show. Interactive sessions can have servers that jobs never do. */
  isExpectedInInit: boolean;
}

/** Describes the latest unbroken series of sessions that had the server connected, or did not. */
export interface ServerHistory extends Candidate {
  state: ServerState;
  isLost: boolean;
  since: number;
  version: string | null;
  sinceSessionId: string;
  sessions: number;
  lastSeenAt: number;
  /** The latest session has a finding about the server. */
  hasFinding: boolean;
  /** Some session that was read had it connected, so the series began no earlier than `since`. */
  wasConnected: boolean;
}

const LOOK_BACK_MS = 90 * DAY;

const isActiveSince = (from: number): SQL | undefined => and(gte(sessions.lastEventAt, from), isNull(hosts.retiredAt));

/** Finds the servers that were named lately on the hosts and projects that were active in the range. */
function loadCandidates(db: Db, { from, project, server }: Scope): Promise<Candidate[]> {
  const inProject = project === undefined ? undefined : eq(sessions.project, project);
  const active = db
    .select({ project: sessions.project, host: hosts.name })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(and(isActiveSince(from), inProject));
  return db
    .select({
      server: mcpServerStates.server,
      project: sessions.project,
      host: hosts.name,
      wasListed: sql<boolean>`bool_or(${mcpServerStates.state} <> 'missing')`,
      isExpectedInInit: sql<boolean>`bool_or(${isNotNull(sessions.initKey)})`,
    })
    .from(mcpServerStates)
    .innerJoin(sessions, eq(sessions.id, mcpServerStates.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(
      and(
        gte(mcpServerStates.at, Math.max(0, from - LOOK_BACK_MS)),
        inProject,
        server === undefined ? undefined : eq(mcpServerStates.server, server),
        sql`(${sessions.project}, ${hosts.name}) in ${active}`,
      ),
    )
    .groupBy(mcpServerStates.server, sessions.project, hosts.name);
}

/**
 * Selects what each session since `from` showed of each candidate. A server that its `init` did not list is `missing`,
 * which a transcript cannot show. A glob of the policy is `connected` where a usable server matches it.
 */
function statesSince(candidates: Candidate[], from: number): SQL {
  const places = candidates.map(({ server, project, host, wasListed, isExpectedInInit }) => ({
    server,
    project,
    host,
    was_listed: wasListed,
    is_expected: isExpectedInInit,
    pattern: !wasListed && hasWildcard(server) ? toLikePattern(server) : null,
  }));
  return sql`
    select place.server, place.project, place.host, place.was_listed, place.is_expected,
      ${sessions.id} as session_id, ${sessions.version},
      coalesce(own.at, ${sessions.startedAt}) as at, coalesce(own.is_fault, false) as has_finding,
      coalesce(own.state, case when place.pattern is not null and exists (
        select from ${mcpServerStates} as other
        where other.session_id = ${sessions.id} and other.server like place.pattern and other.state in ('connected', 'pending')
      ) then 'connected' else 'missing' end) as state
    from jsonb_to_recordset(${JSON.stringify(places)}::text::jsonb)
      as place(server text, project text, host text, was_listed boolean, is_expected boolean, pattern text)
    join ${hosts} on ${hosts.name} = place.host
    join ${sessions} on ${sessions.hostId} = ${hosts.id} and ${sessions.project} = place.project
    left join ${mcpServerStates} as own on own.session_id = ${sessions.id} and own.server = place.server
    where ${isActiveSince(from)} and (own.server is not null or (place.is_expected and ${isNotNull(sessions.initKey)}))`;
}

/**
 * Three kinds of session do not count in a series:
 * - one that lacked the server before it was first added;
 * - one that lacked it before it was listed as pending again;
 * - one that had it pending, which does not say whether it works, unless no other state was seen.
 */
async function loadSeries(db: Db, candidates: Candidate[], from: number): Promise<ServerHistory[]> {
  if (candidates.length === 0) return [];
  return db.execute<ServerHistory & Record<string, unknown>>(sql`
    with seen as (
      select *, min(at) filter (where state <> 'missing') over place as first_listed_at,
        max(at) filter (where state = 'pending') over place as last_pending_at,
        bool_or(state = 'connected') over place as was_connected,
        avg((state in ('connected', 'pending'))::int) over (
          place order by at, session_id rows between ${BASELINE_SESSIONS}::int preceding and 1 preceding
        ) >= ${USUAL_SHARE}::numeric as was_usual
      from (${statesSince(candidates, from)}) as states
      window place as (partition by server, project, host)
    ), counted as (
      select *, bool_and(state = 'pending') over (partition by server, project, host) as only_pending
      from seen
      where (state = 'missing' and (at < last_pending_at or (at < first_listed_at and not has_finding))) is not true
    ), ranked as (
      select *, row_number() over (partition by server, project, host order by at desc, session_id) as rank,
        row_number() over (partition by server, project, host, state = 'connected' order by at desc, session_id) as rank_in_state
      from counted where state <> 'pending' or only_pending
    )
    select server, project, host, was_listed as "wasListed", is_expected as "isExpectedInInit",
      was_connected as "wasConnected", count(*)::int as sessions,
      max(state) filter (where rank = 1) as state, bool_or(has_finding and rank = 1) as "hasFinding",
      bool_or(has_finding or (state = 'missing' and was_usual is true)) as "isLost",
      (extract(epoch from min(at)) * 1000)::float8 as since, (extract(epoch from max(at)) * 1000)::float8 as "lastSeenAt",
      (array_agg(version order by rank desc))[1] as version, (array_agg(session_id order by rank desc))[1] as "sinceSessionId"
    from ranked where rank = rank_in_state
    group by server, project, host, was_listed, is_expected, was_connected
    order by server, project, host`);
}

const keyOf = ({ server, project, host }: ServerPlace): string => compoundKey(server, project, host);

/** Reads the chosen histories again from an earlier time. */
async function extended(
  db: Db,
  histories: ServerHistory[],
  from: number,
  isChosen: (history: ServerHistory) => boolean,
): Promise<ServerHistory[]> {
  const longer = new Map((await loadSeries(db, histories.filter(isChosen), from)).map((one) => [keyOf(one), one]));
  return histories.map((history) => longer.get(keyOf(history)) ?? history);
}

/** Reading a long history is slow, so this goes back before the range only for the servers that need it. */
export async function loadServerHistories(db: Db, scope: Scope): Promise<ServerHistory[]> {
  const inRange = (await loadSeries(db, await loadCandidates(db, scope), scope.from)).filter(
    ({ wasListed, hasFinding }) => wasListed || hasFinding,
  );
  if (scope.from <= 0) return inRange;
  const recent = await extended(
    db,
    inRange,
    Math.max(0, scope.from - LOOK_BACK_MS),
    ({ state }) => state !== 'connected',
  );
  return extended(db, recent, 0, ({ isLost, wasConnected }) => isLost && !wasConnected);
}
