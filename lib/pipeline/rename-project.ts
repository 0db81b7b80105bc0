// Renames, merges and splits projects. The newest sessions move at once, and the rest in the background.
import { and, eq, not, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { copyGrants } from '@/lib/access/grants';
import { mergeAlerts, renameInAlerts, splitAlerts } from '@/lib/alerts/move';
import { AppError } from '@/lib/base/errors';
import { repriceNewest } from '@/lib/costs/store/reprice';
import { mergeJobs, moveJobs, splitJobs } from '@/lib/jobs/store/rename';
import { type ProjectNames, type Rename, UNKNOWN_PROJECT, withName } from '@/lib/projects/names';
import { copySetup, dropSettings, moveSetup } from '@/lib/projects/setup';
import { ensureProjects, lockProjects, storeProjects } from '@/lib/projects/store';
import { REVIEW_LOCK } from './stages/alerts';

/** Also takes the lock of the alert review, so that it never sees alerts that are half moved. */
function changeProjects(db: Db, change: (tx: Db, names: ProjectNames) => Promise<string[]>): Promise<string[]> {
  return retryingTransaction(db, async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(${REVIEW_LOCK})`);
    return change(tx, await lockProjects(tx));
  });
}

async function hasSessions(tx: Db, where: SQL | undefined): Promise<boolean> {
  return (await tx.select({ id: sessions.id }).from(sessions).where(where).limit(1)).length > 0;
}

const isReportedAs = (names: string[]): SQL =>
  sql`(coalesce(${sessions.reportedProject}, ${UNKNOWN_PROJECT}) = any(${sql.param(names)}::text[]))`;

/** The project goes on under the new name with all that it has. Returns how many jobs moved. */
async function rename(tx: Db, names: ProjectNames, { from, to }: Rename): Promise<number> {
  const [project, holder] = [names.projectNamed(from), names.projectNamed(to)];
  if (holder.id === project.id || !names.isStored(to)) {
    await storeProjects(tx, [withName(project, to)]);
    await moveSetup(tx, { from, to });
  } else {
    // The name is that of a project which this one absorbed, or which has not run yet. People may have rights in it, so
    // both keep their ids, and a split can still part them.
    await storeProjects(tx, [
      { ...withName(holder, to), mergedInto: null },
      { ...project, mergedInto: holder.id },
    ]);
    if (holder.mergedInto) await dropSettings(tx, holder.name);
    await copySetup(tx, { from, to });
  }
  await renameInAlerts(tx, { from, to });
  return moveJobs(tx, { from, to });
}

/** The target's settings apply from now on. Returns how many jobs moved. */
async function merge(tx: Db, names: ProjectNames, { from, to }: Rename): Promise<number> {
  const target = names.projectNamed(to);
  await storeProjects(tx, [target, { ...names.projectNamed(from), mergedInto: target.id }]);
  await mergeAlerts(tx, { from, to });
  return mergeJobs(tx, { from, to });
}

/** Renaming to a name that is in use merges the projects. Returns the sessions that have moved already. */
export function renameProject(db: Db, { from: given, to }: Rename): Promise<string[]> {
  return changeProjects(db, async (tx, names) => {
    const [from, owner] = [names.current(given), names.current(to)];
    if (from === to) return [];
    if (owner !== to && owner !== from) throw new AppError('renamed', `${to} is already a former name of ${owner}.`);
    const isInUse = owner === to && (await hasSessions(tx, isAnyOf(sessions.project, names.allOf(to))));
    const movedJobs = await (isInUse ? merge : rename)(tx, names, { from, to });
    const moved = await repriceNewest(tx, isAnyOf(sessions.project, names.allOf(from)));
    if (moved.length + movedJobs === 0) throw new AppError('not_found', 'There is no project of this name.');
    return moved;
  });
}

/** Makes a merged project one of its own again, under this one of its names. */
async function unmerge(tx: Db, names: ProjectNames, name: string): Promise<void> {
  const project = names.projectNamed(name);
  await storeProjects(tx, [{ ...withName(project, name), mergedInto: null }]);
  if (project.name !== name) await moveSetup(tx, { from: project.name, to: name });
}

/** Takes a former name from its project. If it has sessions, they keep the settings and the people that they had. */
async function releaseName(tx: Db, names: ProjectNames, name: string): Promise<void> {
  const project = names.projectNamed(name);
  await storeProjects(tx, [{ ...project, formerNames: project.formerNames.filter((old) => old !== name) }]);
  if (!(await hasSessions(tx, isReportedAs([name])))) return;
  await copySetup(tx, { from: project.name, to: name });
  await copyGrants(tx, project.id, (await ensureProjects(tx, [name])).projectNamed(name).id);
}

/**
 * Makes a former name that of a project again. A merged project comes back whole. A name from before a rename takes only
 * the sessions that were reported under it, and if those are all, the project is simply renamed back.
 */
export function undoRename(db: Db, former: string): Promise<string[]> {
  return changeProjects(db, async (tx, names) => {
    const back = { from: names.current(former), to: former };
    if (back.from === former) throw new AppError('not_found', 'No project has this former name.');
    const { name, mergedInto } = names.projectNamed(former);
    const isWhole =
      name === former || !(await hasSessions(tx, and(isReportedAs(names.allOf(former)), not(isReportedAs([former])))));
    if (isWhole && !mergedInto) {
      await rename(tx, names, back);
      return repriceNewest(tx, eq(sessions.project, back.from));
    }

    await (isWhole ? unmerge : releaseName)(tx, names, former);
    const leaving = isWhole ? names.allOf(former) : [former];
    const isLeaving = sql`${isAnyOf(sessions.project, names.allOf(back.from))} and ${isReportedAs(leaving)}`;
    const jobs = await splitJobs(tx, back, leaving);
    await splitAlerts(tx, back, sql`(select ${sessions.id} from ${sessions} where ${isLeaving})`, jobs);
    // No prices have this version, so the repricing loop takes these sessions, and gives each its current project.
    await tx.update(sessions).set({ priceVersion: '' }).where(isLeaving);
    return repriceNewest(tx, isLeaving);
  });
}
