import { and, eq, gt, isNull, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alerts } from '@/db/schema/alerts';
import { sessions } from '@/db/schema/sessions';
import { gatherConditions } from '@/lib/alerts/conditions/gather';
import { rulesFrom } from '@/lib/alerts/config';
import { advance, FLAPPING_WITHIN_MS } from '@/lib/alerts/lifecycle/advance';
import type { Incident } from '@/lib/alerts/lifecycle/alert';
import { rated } from '@/lib/alerts/lifecycle/rating';
import { loadForReview, storeIncidents } from '@/lib/alerts/lifecycle/store';
import { activeSilences } from '@/lib/alerts/silences';
import { distinctValues } from '@/lib/base/collections';
import { fillOutbox, loadRoutes } from '@/lib/channels/enqueue';
import type { RoutingContext } from '@/lib/channels/routing';
import type { ServerTime } from '@/lib/hosts/presence';
import { projectNamesOf } from '@/lib/projects/names';
import { loadSettings } from '@/lib/settings/store';

export const REVIEW_LOCK = 0x616c7274;

/** `locked` means that another server is doing the review. */
export type ReviewOutcome = 'changed' | 'unchanged' | 'locked';

/** Opens, updates and resolves alerts, and fills the outbox in the same transaction. */
export function reviewAlerts(db: Db, time: ServerTime): Promise<ReviewOutcome> {
  const { now } = time;
  return db.transaction(async (tx) => {
    // Grouping needs to see all conditions together, so only one server at a time does this.
    const [lock] = await tx.execute(sql`select pg_try_advisory_xact_lock(${REVIEW_LOCK}) as taken`);
    if (!lock?.taken) return 'locked';

    const settings = await loadSettings(tx);
    const rulesOf = rulesFrom(settings);
    const open = await loadForReview(tx, isNull(alerts.resolvedAt));
    const sessionsIn = (incidents: Incident[]): string[] =>
      distinctValues(incidents.flatMap(({ members }) => members.map(({ sessionId }) => sessionId)));
    const knownOffline = new Set(sessionsIn(open.filter(({ alert }) => alert.kind === 'host_offline')));
    const gathered = await gatherConditions(tx, settings, knownOffline, time);
    if (open.length + gathered.conditions.length === 0) return 'unchanged';

    const recovered = await loadForReview(
      tx,
      and(gt(alerts.resolvedAt, now - FLAPPING_WITHIN_MS), eq(alerts.ending, 'recovered')),
    );
    const evaluated = await tx
      .select({ id: sessions.id, status: sessions.status })
      .from(sessions)
      .where(isAnyOf(sessions.id, sessionsIn(open)));
    const statuses = new Map(evaluated.map(({ id, status }) => [id, status]));
    const names = projectNamesOf(settings);
    const audience: RoutingContext = {
      silences: await activeSilences(tx, names, now),
      routes: await loadRoutes(tx, names),
      names,
      rulesOf,
      now,
    };
    const incidents = advance(open, { ...gathered, recovered, statuses, rulesOf, now }).map((incident) =>
      rated(incident, audience),
    );
    const hasChanged = await storeIncidents(tx, open, incidents);
    return (await fillOutbox(tx, incidents, audience)) || hasChanged ? 'changed' : 'unchanged';
  });
}
