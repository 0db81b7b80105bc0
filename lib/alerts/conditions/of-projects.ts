// The rules on whole projects are too slow to run in every review, so they run apart from it and store what they find.
import { sql } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { projectConditions } from '@/db/schema/alerts';
import { countStale } from '@/lib/costs/store/reprice';
import { loadSettings } from '@/lib/settings/store';
import type { LocatedCondition } from '../condition';
import { RULES } from '../rules';
import { queryInputs } from './query-input';
import { fromStored, toStored } from './stored';

/** Runs every rule's `queryProjects`. It does nothing during a repricing, when sums mix old and new prices. */
export async function reviewProjects(db: Db, now: number): Promise<void> {
  const settings = await loadSettings(db);
  if ((await countStale(db, settings)) > 0) return;
  const inputOf = queryInputs(db, settings, { now, listeningSince: now });
  const rows: (typeof projectConditions.$inferInsert)[] = [];
  for (const rule of RULES) {
    for (const { project, ...found } of (await rule.queryProjects?.(inputOf(rule))) ?? [])
      rows.push({ project, condition: toStored({ kind: rule.kind, ...found }) });
  }
  await db.transaction(async (tx) => {
    await tx.execute(sql`lock table ${projectConditions} in exclusive mode`);
    await tx.delete(projectConditions);
    await insertRows(tx, projectConditions, rows);
  });
}

export async function loadProjectConditions(tx: Db, now: number): Promise<LocatedCondition[]> {
  const rows = await tx.select().from(projectConditions);
  return rows
    .map(({ project, condition }) => ({ ...fromStored(condition), project, sessionId: null, host: null }))
    .filter(({ until }) => until == null || until > now);
}
