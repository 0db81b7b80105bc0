import { sql } from 'drizzle-orm';
import { insertRows, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { type Project, projects } from '@/db/schema/projects';
import { type ProjectNames, projectNamesOf } from './names';

const PROJECTS_LOCK = 0x70726f6a;

export const loadProjectNames = async (db: Db): Promise<ProjectNames> =>
  projectNamesOf({ projects: await db.select().from(projects) });

/** Every change to a project's names is made under this lock, so that no two projects get the same one. */
export async function lockProjects(tx: Db): Promise<ProjectNames> {
  await tx.execute(sql`select pg_advisory_xact_lock(${PROJECTS_LOCK})`);
  return loadProjectNames(tx);
}

export const storeProjects = (tx: Db, rows: Project[]): Promise<void> =>
  insertRows(tx, projects, rows, { on: ['id'], merge: mergeEach(['name', 'formerNames', 'mergedInto'], replace) });

/** Gives each of these projects a row if it has none, so that its id can be referred to. It need not have run yet. */
export async function ensureProjects(db: Db, wanted: string[]): Promise<ProjectNames> {
  const known = await loadProjectNames(db);
  if (wanted.every(known.isStored)) return known;
  return db.transaction(async (tx) => {
    const { projectNamed } = await lockProjects(tx);
    await insertRows(tx, projects, wanted.map(projectNamed), { on: ['id'] });
    return loadProjectNames(tx);
  });
}
