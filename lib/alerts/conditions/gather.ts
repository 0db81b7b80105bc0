import { and, eq, gt, isNull, lte, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { type Moment, OFFLINE_AFTER_MS } from '@/lib/sessions/status/derive';
import type { Settings } from '@/lib/settings/settings';
import { rulesFrom } from '../rules/in-force';
import { type Condition, inProject } from './condition';
import { ofFindings } from './of-findings';
import { ofAlwaysOnHost, type TroubledSession, withHostsInMind } from './of-hosts';
import { withWindowsSettled } from './of-windows';
import { ofProjects } from './projects';
import { ofRunaways } from './spenders';

export interface Gathered {
  conditions: Condition[];
  /** Sessions that cannot be heard, each with the time at which we stop waiting for it. */
  muted: Map<string, number | null>;
}

async function troubledSessions(tx: Db, now: number): Promise<TroubledSession[]> {
  const { id, project, live, troubles } = sessions;
  return (await tx
    .select({ id, project, live, troubles, host: hosts, isProcess: sql`${sources.kind} <> 'file'` })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(gt(sessions.troubledUntil, now))) as TroubledSession[];
}

/** All that any rule which is switched on finds at this moment. `knownOffline` are the sessions of open `host_offline` alerts. */
export async function gatherConditions(
  tx: Db,
  settings: Settings,
  knownOffline: Set<string | null>,
  moment: Moment,
): Promise<Gathered> {
  const rulesOf = rulesFrom(settings);
  const { now } = moment;
  const silent = await tx
    .select()
    .from(hosts)
    .where(and(hosts.alwaysOn, isNull(hosts.retiredAt), lte(hosts.heardAt, now - OFFLINE_AFTER_MS)));
  const { sited, muted } = withHostsInMind(await troubledSessions(tx, now), knownOffline, rulesOf, moment);
  const all = [
    ...(await withWindowsSettled(tx, sited, now)),
    ...silent.map((host) => ofAlwaysOnHost(host, rulesOf, moment)),
    ...(await ofFindings(tx, now)),
    ...(await ofRunaways(tx, settings, now)),
    ...(await ofProjects(tx, now)),
  ];
  const conditions = all.flatMap((found) => {
    const { enabled, severity } = rulesOf(found.project)[found.kind];
    const cause = found.isByProject ? inProject(found.cause, found.project ?? '') : found.cause;
    return enabled ? { ...found, cause, severity } : [];
  });
  return { conditions, muted };
}
