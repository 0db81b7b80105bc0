import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { AppError } from '@/lib/base/errors';
import { budgetOf, budgetSchema } from '@/lib/costs/budgets/budget';
import { forecastSchema, loadForecast } from '@/lib/costs/budgets/forecast';
import { projectNamesOf } from '@/lib/projects/names';
import type { Settings } from '@/lib/settings/settings';
import { loadSettings } from '@/lib/settings/store';

export const projectDetailSchema = forecastSchema.extend({
  id: z.string(),
  name: z.string(),
  budget: budgetSchema.nullable(),
});

export type ProjectDetail = z.infer<typeof projectDetailSchema>;

/** Returns the project's current name, also when it is given a former one. */
export async function findProject(db: Db, settings: Settings, given: string): Promise<string> {
  const name = projectNamesOf(settings).current(given);
  const [known] = await db.select({ id: sessions.id }).from(sessions).where(eq(sessions.project, name)).limit(1);
  if (!known) throw new AppError('not_found', 'There is no project of this name.');
  return name;
}

/** If the project has a budget, the budget's time zone is used instead of the caller's. */
export async function loadProject(db: Db, given: string, timeZone: string, now: number): Promise<ProjectDetail> {
  const settings = await loadSettings(db);
  const name = await findProject(db, settings, given);
  const budget = budgetOf(settings, name) ?? null;
  const { id } = projectNamesOf(settings).projectNamed(name);
  return { id, name, budget, ...(await loadForecast(db, name, budget?.timeZone ?? timeZone, now)) };
}
