import { and, eq, gt } from 'drizzle-orm';
import { insertRows, isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { compoundKey } from '@/lib/base/collections';
import { DAY, HOUR } from '@/lib/base/time';
import { doesWithout, fixedAt } from '../check';
import { type Fault, isNote } from '../finding';
import type { DetectedFault, Setup } from '../setup';

export interface Checked {
  id: string;
  project: string;
  host: string;
  setup: Setup;
  found: DetectedFault[];
  /** It is false when a new policy is applied to a session that has already ended. */
  mayAlert: boolean;
}

/**
 * An alert expires after this long, because the host may never run the project again to show that the fault is fixed.
 */
export const ALERT_FOR_MS = DAY;

/**
 * When another host works, or a job runs without the server, the alert stays this long in case its own host fails
 * again.
 */
const ALERT_WHEN_FIXED_ELSEWHERE_MS = HOUR;

type Row = typeof findings.$inferSelect;

const keyOf = (row: Pick<Row, 'sessionId' | 'code' | 'subject' | 'eventKey'>): string =>
  compoundKey(row.sessionId, row.code, row.subject, row.eventKey);

export async function storeFindings(tx: Db, checked: Checked[], now: number): Promise<void> {
  const before = await tx
    .delete(findings)
    .where(
      isAnyOf(
        findings.sessionId,
        checked.map(({ id }) => id),
      ),
    )
    .returning();
  const known = new Map(before.map((row) => [keyOf(row), row]));
  const rows = checked.flatMap(({ id, found, mayAlert }) =>
    found.map(({ history, expected = null, ...finding }): Row => {
      const row = { ...finding, sessionId: id, expected, isError: !isNote(finding) };
      const old = known.get(keyOf(row));
      if (old?.raisedAt) return { ...row, raisedAt: old.raisedAt, alertUntil: old.alertUntil };
      const alerts = row.isError && mayAlert && !history && !old;
      return { ...row, raisedAt: alerts ? now : null, alertUntil: alerts ? now + ALERT_FOR_MS : null };
    }),
  );
  await insertRows(tx, findings, rows);
}

/** Ends the alerts for earlier faults that these sessions show to be fixed. The findings themselves stay. */
export async function endFixedAlerts(tx: Db, checked: Checked[], now: number): Promise<void> {
  const alerting = await tx
    .select({ row: findings, project: sessions.project, host: hosts.name, live: sessions.live })
    .from(findings)
    .innerJoin(sessions, eq(sessions.id, findings.sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(
      and(
        gt(findings.alertUntil, now),
        isAnyOf(
          sessions.project,
          checked.map(({ project }) => project),
        ),
      ),
    );

  const ended = alerting.flatMap(({ row, project, host, live }) => {
    // A running session still breaks the policy, or still lacks a server that it lost, whatever other sessions show.
    if (live && (row.code.endsWith('_forbidden') || row.code === 'server_closed')) return [];
    const later = checked.filter((other) => other.project === project && other.id !== row.sessionId);
    const fixedIn = later.filter((other) => (fixedAt(row as Fault, other.setup, other.found) ?? 0) > row.at);
    if (
      fixedIn.length === 0 &&
      !later.some((other) => other.setup.latest.at > row.at && doesWithout(row as Fault, other.setup, other.found))
    )
      return [];
    const isFixedHere = fixedIn.some((other) => other.host === host);
    const alertUntil = isFixedHere ? now : Math.max(now, (row.raisedAt ?? now) + ALERT_WHEN_FIXED_ELSEWHERE_MS);
    return { sessionId: row.sessionId, code: row.code, subject: row.subject, alertUntil };
  });
  await updateRows(tx, findings, ended, ['sessionId', 'code', 'subject']);
}
