import { and, count, eq, inArray, isNotNull, isNull, not, or, type SQL } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers, alerts } from '@/db/schema/alerts';
import { withLatestMembers } from '@/lib/alerts/lifecycle/store';
import { type Alert, presentAlerts } from '@/lib/alerts/present';
import type { Kind } from '@/lib/alerts/rules';
import { loadProjectNames } from '@/lib/projects/store';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import type { ReadContext } from '@/lib/query/read-context';

export interface AlertFilter {
  state?: Alert['state'][];
  kind?: Kind;
  project?: string;
  host?: string;
  job?: string;
  session?: string;
}

const IN_STATE: Record<Alert['state'], SQL | undefined> = {
  firing: and(isNull(alerts.resolvedAt), isNull(alerts.acknowledgedAt)),
  acknowledged: and(isNull(alerts.resolvedAt), isNotNull(alerts.acknowledgedAt)),
  resolved: isNotNull(alerts.resolvedAt),
};

async function conditionOf(
  db: Db,
  { state, kind, project, host, job, session }: AlertFilter,
): Promise<SQL | undefined> {
  // An alert from before a merge keeps the name of the project that it was in.
  const ofMember = and(
    project === undefined ? undefined : isAnyOf(alertMembers.project, (await loadProjectNames(db)).allOf(project)),
    host === undefined ? undefined : eq(alertMembers.host, host),
    job === undefined ? undefined : eq(alertMembers.job, job),
    session === undefined ? undefined : eq(alertMembers.sessionId, session),
  );
  return and(
    state && or(...state.map((one) => IN_STATE[one])),
    kind && eq(alerts.kind, kind),
    ofMember && inArray(alerts.id, db.select({ id: alertMembers.alertId }).from(alertMembers).where(ofMember)),
  );
}

export async function listAlerts(
  db: Db,
  query: AlertFilter & PageQuery,
  readContext: ReadContext,
): Promise<Page<Alert>> {
  const { after, order } = newestFirst(query.cursor, alerts.firedAt, alerts.id);
  const rows = await db
    .select()
    .from(alerts)
    .where(and(await conditionOf(db, query), after))
    .orderBy(...order)
    .limit(query.limit + 1);
  const items = await presentAlerts(db, await withLatestMembers(db, rows), readContext);
  return pageOf(
    items,
    query.limit,
    (alert) => alert,
    (alert) => [Date.parse(alert.firedAt), alert.id],
  );
}

export const firingCountSchema = z.object({
  firing: z.int().describe('The open alerts that nobody has acknowledged or silenced, and that are not clearing.'),
});

export type FiringCount = z.infer<typeof firingCountSchema>;

export async function countFiring(db: Db): Promise<FiringCount> {
  const [row] = await db
    .select({ firing: count() })
    .from(alerts)
    .where(and(IN_STATE.firing, not(alerts.silenced), isNull(alerts.clearsAt)));
  return { firing: row?.firing ?? 0 };
}
