import { z } from 'zod';
import { budgetRefusal } from '@/lib/costs/budgets/refusal';
import { route } from '@/lib/http/route';
import { nameParam } from '@/lib/query/params';
import type { BudgetCheck } from '@/lib/wire/budget';

export const POST = route(
  {
    right: 'ingest',
    summary: 'Ask whether a project’s hard budget lets a run start',
    body: z.object({ project: nameParam.optional() }),
    response: z.object({ refusal: z.string().nullable().describe('Why no run may start. Null if one may.') }),
    audit: null,
  },
  async ({ runtime: { db, now }, body, principal }): Promise<BudgetCheck> => ({
    // The holder of a personal token may be limited to other projects.
    refusal: await budgetRefusal(db, body.project, now(), { withAmount: !principal.token?.personId }),
  }),
);
