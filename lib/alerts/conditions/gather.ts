import { and, eq, gt, isNull, lte } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { causeOf, type Fault } from '@/lib/health/finding';
import { type Moment, OFFLINE_AFTER_MS } from '@/lib/sessions/status/judge';
import type { RulesOf } from '../rules/in-force';
import type { Condition, Sited } from './condition';
import { ofAlwaysOnHost, type TroubledSession, withHostsInMind } from './of-hosts';

export interface Gathered {
  conditions: Condition[];
  /** Sessions that cannot be heard, each with the time at which we stop waiting for it. */
  muted: Map<string, number | null>;
}

async function troubledSessions(tx: Db, now: number): Promise<TroubledSession[]> {
  const { id, project, live, troubles } = sessions;
  return (await tx
    .select({ id, project, live, troubles, host: hosts })
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(gt(sessions.troubledUntil, now))) as TroubledSession[];
}

async function ofFindings(tx: Db, now: number): Promise<Sited[]> {
  const rows = await tx
    .select({ finding: findings, project: sessions.project, host: hosts.name })
    .from(findings)
    .innerJoin(sessions, eq(sessions.id, findings.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(gt(findings.alertUntil, now));
  return rows.map(({ finding: { sessionId, code, subject, expected, eventKey, at, alertUntil }, project, host }) => {
    const fault = { code, subject, expected } as Fault;
    return {
      kind: 'unhealthy',
      cause: `${causeOf(fault)} in ${project}`,
      subject: `${sessionId} ${code} ${subject}`,
      sign: { code: 'fault', fault },
      // The CLI's clock may be ahead of ours.
      since: Math.min(at, now),
      until: alertUntil,
      eventKey,
      sessionId,
      project,
      host,
    };
  });
}

/** All that any rule which is switched on finds at this moment. */
export async function gatherConditions(tx: Db, rulesOf: RulesOf, moment: Moment): Promise<Gathered> {
  const { now } = moment;
  const silent = await tx
    .select()
    .from(hosts)
    .where(and(hosts.alwaysOn, isNull(hosts.retiredAt), lte(hosts.heardAt, now - OFFLINE_AFTER_MS)));
  const { sited, muted } = withHostsInMind(await troubledSessions(tx, now), rulesOf, moment);
  const all = [
    ...sited,
    ...silent.map((host) => ofAlwaysOnHost(host, rulesOf, moment)),
    ...(await ofFindings(tx, now)),
  ];
  const conditions = all.flatMap((found) => {
    const { enabled, severity } = rulesOf(found.project)[found.kind];
    return enabled ? { ...found, severity } : [];
  });
  return { conditions, muted };
}
