import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { deliveries } from '@/db/schema/alerts';
import { describeMember } from '@/lib/alerts/describe';
import { loadIncidents } from '@/lib/alerts/lifecycle/store';
import { alertSchema, loadDetails, presentAlerts } from '@/lib/alerts/present';
import { notFound } from '@/lib/base/errors';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import type { ReadContext } from '@/lib/query/read-context';

const memberSchema = z.object({
  key: z.string(),
  sessionId: z.string().nullable(),
  eventKey: z.string().nullable(),
  project: z.string().nullable(),
  host: z.string().nullable(),
  job: z.string().nullable(),
  pid: z.int().nullable(),
  what: z.string(),
  since: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
});

export type MemberSummary = z.infer<typeof memberSchema>;

const deliverySchema = z.object({
  id: z.string(),
  channel: z.string(),
  type: z.enum(deliveries.type.enumValues),
  reason: z.enum(deliveries.reason.enumValues).nullable().describe('Why a `firing` message was sent.'),
  state: z.enum(deliveries.state.enumValues),
  attempts: z.int(),
  result: z.string().nullable().describe('The outcome of the latest attempt.'),
  attemptedAt: z.iso.datetime().nullable(),
  nextAttemptAt: z.iso.datetime().nullable(),
});

export type DeliverySummary = z.infer<typeof deliverySchema>;

export const alertDetailSchema = alertSchema.extend({
  members: z.array(memberSchema).describe('The newest 100 sessions, hosts or projects that the alert is about.'),
  deliveries: z.array(deliverySchema),
});

export type AlertDetail = z.infer<typeof alertDetailSchema>;

const MEMBERS_SHOWN = 100;

async function loadDeliveries(db: Db, alertId: string): Promise<DeliverySummary[]> {
  const rows = await db.select().from(deliveries).where(eq(deliveries.alertId, alertId)).orderBy(deliveries.seq);
  return rows.map(({ id, channelName, type, reason, state, attempts, result, attemptedAt, dueAt }) => ({
    id,
    channel: channelName,
    type,
    reason,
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
    job: member.job ?? null,
    pid: member.pid,
    what: describeMember(alert.kind, member, readContext.now, detailOf(member)),
    since: toIso(member.since),
    endedAt: toIsoOrNull(member.leftAt),
  }));
  return { ...alert, members, deliveries: await loadDeliveries(db, id) };
}
