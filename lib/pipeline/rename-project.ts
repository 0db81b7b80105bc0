import { and, eq, isNull, not, type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { alertMembers, alerts, channels, projectConditions, silences } from '@/db/schema/alerts';
import { sessions } from '@/db/schema/sessions';
import { settings } from '@/db/schema/settings';
import { retryingTransaction } from '@/db/transaction';
import { inProject } from '@/lib/alerts/condition';
import { AppError } from '@/lib/base/errors';
import { repriceNewest } from '@/lib/costs/store/reprice';
import { moveJobs, splitJobs } from '@/lib/jobs/store/rename';
import { PROJECT_NAMES, projectNamesOf, type Rename, UNKNOWN_PROJECT, withRename } from '@/lib/projects/names';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { REVIEW_LOCK } from './stages/alerts';

/** Takes the lock of the alert review, so that it never sees alerts that are half moved. */
async function lockRenames(tx: Db): Promise<Rename[]> {
  await tx.execute(sql`select pg_advisory_xact_lock(${REVIEW_LOCK})`);
  return projectNamesOf(await loadSettings(tx)).renames;
}

const storeRenames = (tx: Db, renames: Rename[]): Promise<void> =>
  replaceSetting(tx, { name: PROJECT_NAMES, project: TEAM, value: { renames } });

async function hasSessions(tx: Db, where: SQL | undefined): Promise<boolean> {
  return (await tx.select({ id: sessions.id }).from(sessions).where(where).limit(1)).length > 0;
}

const dropSettings = (tx: Db, project: string): Promise<unknown> =>
  tx.delete(settings).where(eq(settings.project, project));

async function copySettings(tx: Db, { from, to }: Rename): Promise<void> {
  await tx.execute(sql`insert into ${settings} (name, project, value)
    select name, ${to}, value from ${settings} where project = ${from}
    on conflict (name, project) do update set value = excluded.value`);
}

/** Moves settings, channels, silences and alerts to the new name. The old name keeps them if some sessions stay there. */
async function moveSetup(tx: Db, rename: Rename, leavesOthers: boolean): Promise<void> {
  const { from, to } = rename;
  await copySettings(tx, rename);
  const kept = leavesOthers ? channels.projects : sql`(${channels.projects} - ${from}::text)`;
  await tx
    .update(channels)
    .set({ projects: sql`(${kept} - ${to}::text) || to_jsonb(${to}::text)` })
    .where(sql`${channels.projects} ? ${from}`);
  if (leavesOthers) return;
  await dropSettings(tx, from);
  await tx.update(silences).set({ project: to }).where(eq(silences.project, from));
  await moveAlerts(tx, rename);
}

async function moveAlerts(tx: Db, { from, to }: Rename): Promise<void> {
  const [before, after] = [inProject('', from), inProject('', to)];
  await tx.update(alertMembers).set({ project: to }).where(eq(alertMembers.project, from));
  await tx.update(projectConditions).set({ project: to }).where(eq(projectConditions.project, from));
  await tx
    .update(alerts)
    .set({ cause: sql`left(${alerts.cause}, -length(${before})) || ${after}` })
    .where(and(isNull(alerts.resolvedAt), sql`right(${alerts.cause}, length(${before})) = ${before}`));
}

/**
 * Renaming to a name that is in use merges the projects. The target keeps its own settings, and the others stay under the
 * old name for a later split. The newest sessions move now, and the rest in the background.
 */
export function renameProject(db: Db, rename: Rename): Promise<string[]> {
  const { from, to } = rename;
  return retryingTransaction(db, async (tx) => {
    const renames = await lockRenames(tx);
    const taken = renames.find((old) => old.from === from || (old.from === to && old.to !== from));
    if (taken) throw new AppError('renamed', `${taken.from} is already a former name of ${taken.to}.`);
    const isOwnFormerName = renames.some((old) => old.from === to);
    const isPlain = isOwnFormerName || !(await hasSessions(tx, eq(sessions.project, to)));
    await storeRenames(tx, withRename(renames, { ...rename, isPlain }));
    if (isOwnFormerName) await dropSettings(tx, to);
    await (isPlain ? moveSetup(tx, rename, false) : moveAlerts(tx, rename));
    const moved = await repriceNewest(tx, from);
    const movedJobs = await moveJobs(tx, rename);
    if (moved.length + movedJobs === 0) throw new AppError('not_found', 'There is no project of this name.');
    return moved;
  });
}

/** The sessions that were reported under a former name go back to it, in the background. */
export function undoRename(db: Db, former: string): Promise<void> {
  return retryingTransaction(db, async (tx) => {
    const renames = await lockRenames(tx);
    const undone = renames.find(({ from }) => from === former);
    if (!undone) throw new AppError('not_found', 'No project has this former name.');
    await storeRenames(
      tx,
      renames.filter((rename) => rename !== undone),
    );
    const isMerged = eq(sessions.project, undone.to);
    const isLeaving = sql`(coalesce(${sessions.reportedProject}, ${UNKNOWN_PROJECT}) = ${former})`;
    const back = { from: undone.to, to: former };
    const leavesOthers = await hasSessions(tx, and(isMerged, not(isLeaving)));
    if (undone.isPlain) await moveSetup(tx, back, leavesOthers);
    await (undone.isPlain && !leavesOthers ? moveJobs(tx, back) : splitJobs(tx, back));
    await tx.update(sessions).set({ priceVersion: '' }).where(and(isMerged, isLeaving));
  });
}
