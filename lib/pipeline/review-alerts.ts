import { randomUUID } from 'node:crypto';
import { and, eq, gt, isNull, ne, sql } from 'drizzle-orm';
import { insertRows, isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alerts, channels, deliveries } from '@/db/schema/alerts';
import { sessions } from '@/db/schema/sessions';
import { gatherConditions } from '@/lib/alerts/conditions/gather';
import { advance, FLAPPING_WITHIN_MS } from '@/lib/alerts/lifecycle/advance';
import type { Incident } from '@/lib/alerts/lifecycle/alert';
import { silencesInForce, underCurrentNames } from '@/lib/alerts/lifecycle/audience';
import { loadForReview, storeIncidents } from '@/lib/alerts/lifecycle/store';
import { rulesFrom } from '@/lib/alerts/rules/in-force';
import { distinctValues, groupBy } from '@/lib/base/collections';
import { type Audience, errandsFor, rated } from '@/lib/channels/routing';
import { namesOf } from '@/lib/projects/names';
import type { Moment } from '@/lib/sessions/status/derive';
import { loadSettings } from '@/lib/settings/store';

export const REVIEW_LOCK = 0x616c7274;

async function fillOutbox(tx: Db, incidents: Incident[], audience: Audience): Promise<boolean> {
  if (audience.routes.length === 0) return false;
  const ids = incidents.map(({ alert }) => alert.id);
  const announced = groupBy(
    await tx
      .select()
      .from(deliveries)
      .where(and(isAnyOf(deliveries.alertId, ids), eq(deliveries.type, 'firing'))),
    (delivery) => delivery.alertId,
  );
  const errands = incidents.flatMap((incident) =>
    errandsFor(incident, announced.get(incident.alert.id) ?? [], audience),
  );

  const withdrawn = errands.flatMap((errand) => (errand.verb === 'withdraw' ? errand.deliveryId : []));
  // A sender may have taken one early, to go with others.
  if (withdrawn.length > 0)
    await tx.delete(deliveries).where(and(isAnyOf(deliveries.id, withdrawn), eq(deliveries.attempts, 0)));
  const rows = errands
    .filter((errand) => errand.verb === 'send')
    .map(({ alertId, route, type, dueAt }) => ({
      id: randomUUID(),
      alertId,
      channelId: route.id,
      channelName: route.name,
      type,
      state: 'pending' as const,
      createdAt: audience.now,
      dueAt,
    }));
  await insertRows(tx, deliveries, rows);
  return errands.length > 0;
}

/** Opens, updates and resolves alerts, and fills the outbox in the same transaction. True if anything changed. */
export function reviewAlerts(db: Db, moment: Moment): Promise<boolean> {
  const { now } = moment;
  return db.transaction(async (tx) => {
    // Grouping needs the whole picture, so one server at a time does this.
    const [lock] = await tx.execute(sql`select pg_try_advisory_xact_lock(${REVIEW_LOCK}) as taken`);
    if (!lock?.taken) return false;

    const settings = await loadSettings(tx);
    const rulesOf = rulesFrom(settings);
    const open = await loadForReview(tx, isNull(alerts.resolvedAt));
    const sessionsIn = (incidents: Incident[]): string[] =>
      distinctValues(incidents.flatMap(({ members }) => members.map(({ sessionId }) => sessionId)));
    const knownOffline = new Set(sessionsIn(open.filter(({ alert }) => alert.kind === 'host_offline')));
    const gathered = await gatherConditions(tx, settings, knownOffline, moment);
    if (open.length + gathered.conditions.length === 0) return false;

    const recovered = await loadForReview(
      tx,
      and(gt(alerts.resolvedAt, now - FLAPPING_WITHIN_MS), eq(alerts.ending, 'recovered')),
    );
    const judged = await tx
      .select({ id: sessions.id, status: sessions.status })
      .from(sessions)
      .where(isAnyOf(sessions.id, sessionsIn(open)));
    const statuses = new Map(judged.map(({ id, status }) => [id, status]));
    const names = namesOf(settings);
    const routes = await tx.select().from(channels).where(ne(channels.type, 'heartbeat'));
    const audience: Audience = {
      silences: await silencesInForce(tx, names, now),
      routes: routes.map((route) => underCurrentNames(route, names)),
      rulesOf,
      now,
    };
    const incidents = advance(open, { ...gathered, recovered, statuses, rulesOf, now }).map((incident) =>
      rated(incident, audience),
    );
    const hasChanged = await storeIncidents(tx, open, incidents);
    return (await fillOutbox(tx, incidents, audience)) || hasChanged;
  });
}
