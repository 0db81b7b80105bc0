// Alerts follow their project when it is renamed, merged or split off again.
import { and, eq, exists, inArray, isNull, not, notExists, or, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { alertMembers, alerts, projectConditions } from '@/db/schema/alerts';
import type { Rename } from '@/lib/projects/names';
import { inProject } from './condition';
import { RULES } from './rules';

/** These alerts are about a whole project, as a budget's is, and not about its sessions or jobs. */
const IS_PROJECT_WIDE = isAnyOf(
  alerts.kind,
  RULES.flatMap(({ kind, queryProjects }) => (queryProjects ? kind : [])),
);

const isInOpenAlert = (where: SQL): SQL =>
  sql`${alertMembers.alertId} in (select ${alerts.id} from ${alerts} where ${and(isNull(alerts.resolvedAt), where)})`;

async function moveMembers(tx: Db, { from, to }: Rename, where?: SQL): Promise<void> {
  await tx
    .update(alertMembers)
    .set({ project: to })
    .where(and(eq(alertMembers.project, from), where));
}

/** Without this, the next review would resolve each open alert and open another. It returns the alerts' ids. */
async function moveCauses(tx: Db, { from, to }: Rename, where?: SQL): Promise<string[]> {
  const [before, after] = [inProject('', from), inProject('', to)];
  const moved = await tx
    .update(alerts)
    .set({ cause: sql`left(${alerts.cause}, -length(${before})) || ${after}` })
    .where(and(isNull(alerts.resolvedAt), sql`right(${alerts.cause}, length(${before})) = ${before}`, where))
    .returning({ id: alerts.id });
  return moved.map(({ id }) => id);
}

export async function renameInAlerts(tx: Db, rename: Rename): Promise<void> {
  await tx.update(projectConditions).set({ project: rename.to }).where(eq(projectConditions.project, rename.from));
  await moveMembers(tx, rename);
  await moveCauses(tx, rename);
}

/**
 * Open alerts about sessions and jobs go on in the target. Those about the whole project run out at the next review,
 * because its budget no longer applies. Past alerts keep the name of the project in which they happened.
 */
export async function mergeAlerts(tx: Db, rename: Rename): Promise<void> {
  await tx.delete(projectConditions).where(eq(projectConditions.project, rename.from));
  await tx
    .update(alertMembers)
    .set({ until: sql`${alertMembers.since}` })
    .where(and(eq(alertMembers.project, rename.from), isInOpenAlert(IS_PROJECT_WIDE)));
  await moveMembers(tx, rename, isInOpenAlert(not(IS_PROJECT_WIDE)));
  const moved = await moveCauses(tx, rename, not(IS_PROJECT_WIDE));
  // The target's sessions can now join these alerts, and nobody has acknowledged those.
  await tx.update(alerts).set({ acknowledgedAt: null }).where(isAnyOf(alerts.id, moved));
}

/** `sessionIds` is a subquery for the sessions that leave, and `jobs` are the jobs that leave altogether. */
export async function splitAlerts(tx: Db, rename: Rename, sessionIds: SQL, jobs: string[]): Promise<void> {
  const { sessionId, job, alertId, project, leftAt } = alertMembers;
  await moveMembers(tx, rename, or(inArray(sessionId, sessionIds), and(isNull(sessionId), isAnyOf(job, jobs))));
  const presentIn = (name: string): SQL =>
    sql`(select from ${alertMembers} where ${and(eq(alertId, alerts.id), eq(project, name), isNull(leftAt))})`;
  await moveCauses(tx, rename, and(exists(presentIn(rename.to)), notExists(presentIn(rename.from))));
}
