import { z } from 'zod';
import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { resumeOverheads, spendByCause, spendByKind } from '@/lib/views/costs/breakdown';
import { CAUSE_COLUMNS, KIND_COLUMNS, RESUME_COLUMNS } from '@/lib/views/costs/export-columns';
import { costReport } from '@/lib/views/costs/report';
import { costReview, costReviewSchema } from '@/lib/views/costs/review';
import { scopeSchema } from '@/lib/views/costs/scope';
import { measureSchema } from '@/lib/views/costs/session-costs';

const query = scopeSchema.and(
  formatQuery.extend({
    table: z.enum(['causes', 'kinds', 'resumes']).default('causes'),
    basis: measureSchema.shape.basis,
  }),
);

export const GET = route(
  {
    right: 'read',
    summary: 'Wasted spend, and the sizes of fresh and resumed contexts',
    query,
    response: costReviewSchema,
  },
  async ({ runtime: { db }, query: { format, table, basis, ...scope } }) => {
    const review = await costReview(db, scope);
    if (!format) return review;
    const { total, groups } = await costReport(db, { ...scope, groupBy: 'project' });
    if (table === 'kinds') return download('costs-by-kind', format, KIND_COLUMNS, [spendByKind(total)]);
    if (table === 'resumes')
      return download('resume-overhead', format, RESUME_COLUMNS, [resumeOverheads(groups, review)]);
    return download('costs-by-cause', format, CAUSE_COLUMNS, [spendByCause(total, review, basis)]);
  },
);
