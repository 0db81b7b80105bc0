import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { deliveries } from '@/db/schema/alerts';
import { describeMember } from '@/lib/alerts/describe';
import { loadIncidents } from '@/lib/alerts/lifecycle/store';
import { type Alert, loadDetails, presentAlerts } from '@/lib/alerts/present';
import { notFound } from '@/lib/base/errors';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import type { ReadContext } from '@/lib/query/read-context';

export interface MemberSummary {
  key: string;
  sessionId: string | null;
  eventKey: string | null;
  project: string | null;
  host: string | null;
  what: string;
  since: string;
  endedAt: string | null;
}

export interface DeliverySummary {
  id: string;
  channel: string;
  type: 'firing' | 'resolved';
  state: 'pending' | 'sent' | 'failed';
  attempts: number;
  result: string | null;
  attemptedAt: string | null;
  nextAttemptAt: string | null;
}

export interface AlertDetail extends Alert {
  /** The newest hundred. */
  members: MemberSummary[];
  deliveries: DeliverySummary[];
}

const MEMBERS_SHOWN = 100;

async function loadDeliveries(db: Db, alertId: string): Promise<DeliverySummary[]> {
  const rows = await db.select().from(deliveries).where(eq(deliveries.alertId, alertId)).orderBy(deliveries.seq);
  return rows.map(({ id, channelName, type, state, attempts, result, attemptedAt, dueAt }) => ({
    id,
    channel: channelName,
    type,
    state,
    attempts,
    result,
    attemptedAt: toIsoOrNull(attemptedAt),
    nextAttemptAt: state === 'pending' ? toIso(dueAt) : null,
  }));
}

export async function loadAlert(db: Db, id: string, readContext: ReadContext): Promise<AlertDetail> {
  const incidents = await loadIncidents(db, [id]);
  const [alert] = await presentAlerts(db, incidents, readContext);
  if (!alert) throw notFound('alert');
  const shown = incidents.flatMap(({ members }) => members.slice(-MEMBERS_SHOWN)).reverse();
  const detailOf = await loadDetails(db, shown, readContext);
  const members = shown.map((member) => ({
    key: member.subject,
    sessionId: member.sessionId,
    eventKey: member.eventKey,
    project: member.project,
    host: member.host,
    what: describeMember(alert.kind, member, readContext.now, detailOf(member)),
    since: toIso(member.since),
    endedAt: toIsoOrNull(member.leftAt),
  }));
  return { ...alert, members, deliveries: await loadDeliveries(db, id) };
}
