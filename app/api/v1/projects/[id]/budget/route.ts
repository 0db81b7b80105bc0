import { reviewProjects } from '@/lib/alerts/conditions/projects';
import { BUDGET, budgetSchema } from '@/lib/costs/budgets/budget';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { findProject } from '@/lib/projects/detail';
import { loadSettings, replaceSetting } from '@/lib/settings/store';

export const PUT = route('manage', async ({ runtime: { db, now }, params, body }) => {
  const budget = await body(budgetSchema);
  const project = await findProject(db, await loadSettings(db), params(idParams).id);
  await db.transaction((tx) => replaceSetting(tx, { name: BUDGET, project, value: budget }));
  await reviewProjects(db, now());
  return budget;
});
