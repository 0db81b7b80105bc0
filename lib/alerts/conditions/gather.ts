import { eq, gt, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { distinctValues } from '@/lib/base/collections';
import { endsWithProcess } from '@/lib/events/capabilities';
import type { ServerTime } from '@/lib/hosts/presence';
import type { Settings } from '@/lib/settings/settings';
import { inProject, type LocatedCondition } from '../condition';
import { rulesFrom } from '../config';
import { type Kind, RULES, ruleOf } from '../rules';
import type { Severity } from '../severity';
import { loadProjectConditions } from './of-projects';
import { queryInputs } from './query-input';
import { type MutedSessions, muteSilentSessions, type SessionWithConditions } from './silent-hosts';
import { fromStored } from './stored';

/** A condition of a rule that is switched on in its project. */
export type ActiveCondition = LocatedCondition & {
  kind: Kind;
  severity: Severity;
  pid?: number | null;
  personId?: string | null;
};

export interface Gathered {
  conditions: ActiveCondition[];
  muted: MutedSessions;
}

async function loadSessionsWithConditions(tx: Db, now: number): Promise<SessionWithConditions[]> {
  const { id, project, live, conditions } = sessions;
  const rows = await tx
    .select({ id, project, live, conditions, host: hosts, source: { kind: sources.kind } })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(gt(sessions.conditionsUntil, now));
  return rows.map(({ source, ...row }) => ({
    ...row,
    endsWithProcess: endsWithProcess(source),
    conditions: row.conditions?.map(fromStored) ?? [],
  }));
}

type Command = Pick<ActiveCondition, 'pid' | 'job' | 'personId'>;

/** Finds the process id, the job and the person of each condition's session. */
async function loadCommands(tx: Db, conditions: LocatedCondition[]): Promise<Map<string | null, Command>> {
  const ids = distinctValues(conditions.map(({ sessionId }) => sessionId));
  if (ids.length === 0) return new Map();
  const personId = sql<string | null>`coalesce(${sources.personId}, ${sessions.ownerId})`;
  const rows = await tx
    .select({ id: sessions.id, pid: sources.pid, job: sources.job, personId })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(isAnyOf(sessions.id, ids));
  return new Map(rows.map(({ id, ...command }) => [id, command]));
}

/** Collects every condition that holds now: those stored for sessions and projects, and those that rules query for. */
export async function gatherConditions(
  tx: Db,
  settings: Settings,
  knownOffline: Set<string | null>,
  time: ServerTime,
): Promise<Gathered> {
  const rulesOf = rulesFrom(settings);
  const inputOf = queryInputs(tx, settings, time);
  const ofSessions = muteSilentSessions(await loadSessionsWithConditions(tx, time.now), knownOffline, rulesOf, time);

  let all = [...ofSessions.conditions, ...(await loadProjectConditions(tx, time.now))];
  for (const rule of RULES) {
    if (rule.query) all = all.concat((await rule.query(inputOf(rule))).map((found) => ({ kind: rule.kind, ...found })));
    if (rule.filter) all = await rule.filter(all, inputOf(rule));
  }

  const commands = await loadCommands(tx, all);
  const conditions = all.flatMap((found) => {
    const { kind } = ruleOf(found.kind);
    const { enabled, severity } = rulesOf(found.project)[kind];
    const cause = found.isByProject ? inProject(found.cause, found.project ?? '') : found.cause;
    return enabled ? { ...found, kind, cause, severity, ...commands.get(found.sessionId) } : [];
  });
  return { conditions, muted: ofSessions.muted };
}
