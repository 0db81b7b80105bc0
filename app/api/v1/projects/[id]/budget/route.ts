import { reviewProjects } from '@/lib/alerts/conditions/projects';
import { BUDGET, budgetSchema } from '@/lib/costs/budgets/budget';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { replaceSetting } from '@/lib/settings/store';

export const PUT = route('manage', async ({ runtime: { db, now }, params, body }) => {
  const budget = await body(budgetSchema);
  await db.transaction((tx) => replaceSetting(tx, { name: BUDGET, project: params(idParams).id, value: budget }));
  await reviewProjects(db, now());
  return budget;
});
