import { z } from 'zod';
import { download, formatQuery } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { findingsOf, resumeOverheads, spendByKind } from '@/lib/views/costs/breakdown';
import { costReport } from '@/lib/views/costs/report';
import { costReview, costReviewSchema } from '@/lib/views/costs/review';
import { scopeSchema } from '@/lib/views/costs/scope';
import { measureSchema } from '@/lib/views/costs/spenders';
import { FINDING_COLUMNS, KIND_COLUMNS, RESUME_COLUMNS } from '@/lib/views/costs/tables';

const query = scopeSchema.and(
  formatQuery.extend({
    table: z.enum(['causes', 'kinds', 'resumes']).default('causes'),
    basis: measureSchema.shape.basis,
  }),
);

export const GET = route(
  { right: 'read', summary: 'Where the money went', query, response: costReviewSchema },
  async ({ runtime: { db }, query: { format, table, basis, ...scope } }) => {
    const review = await costReview(db, scope);
    if (!format) return review;
    const { total, groups } = await costReport(db, { ...scope, groupBy: 'project' });
    if (table === 'kinds') return download('costs-by-kind', format, KIND_COLUMNS, [spendByKind(total)]);
    if (table === 'resumes')
      return download('resume-overhead', format, RESUME_COLUMNS, [resumeOverheads(groups, review)]);
    return download('costs-by-cause', format, FINDING_COLUMNS, [findingsOf(total, review, basis)]);
  },
);
