import { eq, gt, lte, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { causeOf, type Fault } from '@/lib/health/finding';
import type { Sited } from './condition';

/** A job that runs every minute has the same finding a thousand times a day. */
const LATEST_OF_EACH = 20;

export async function ofFindings(tx: Db, now: number): Promise<Sited[]> {
  const { sessionId, code, subject, expected, eventKey, at, alertUntil } = findings;
  const place =
    sql`row_number() over (partition by ${sessions.project}, ${hosts.name}, ${code}, ${subject} order by ${at} desc, ${sessionId})`.as(
      'place',
    );
  const alerting = tx
    .select({
      sessionId,
      code,
      subject,
      expected,
      eventKey,
      at,
      alertUntil,
      project: sessions.project,
      host: hosts.name,
      place,
    })
    .from(findings)
    .innerJoin(sessions, eq(sessions.id, sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(gt(alertUntil, now))
    .as('alerting');
  const rows = await tx.select().from(alerting).where(lte(alerting.place, LATEST_OF_EACH));
  return rows.map(({ sessionId, code, subject, expected, eventKey, at, alertUntil, project, host }) => {
    const fault = { code, subject, expected } as Fault;
    return {
      kind: 'unhealthy',
      cause: causeOf(fault),
      isByProject: true,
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
