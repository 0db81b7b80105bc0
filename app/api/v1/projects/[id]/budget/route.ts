import { reviewProjects } from '@/lib/alerts/conditions/of-projects';
import { BUDGET, budgetSchema } from '@/lib/costs/budgets/budget';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { findProject } from '@/lib/views/projects/detail';

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set a project’s budget',
    params: idParams,
    body: budgetSchema,
    audit: 'budget.set',
    response: budgetSchema,
  },
  async ({ runtime: { db, now }, params, body }) => {
    const project = await findProject(db, await loadSettings(db), params.id);
    await db.transaction((tx) => replaceSetting(tx, { name: BUDGET, project, value: body }));
    await reviewProjects(db, now());
    return body;
  },
);
