import { count, gt, max } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { byText } from '@/lib/base/collections';
import { toIso } from '@/lib/base/time';
import { budgetOf, budgetSchema } from '@/lib/costs/budgets/budget';
import { projectNamesOf } from '@/lib/projects/names';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { loadSettings } from '@/lib/settings/store';

export const projectSummarySchema = z.object({
  id: z.string().describe('Stays the same when the project is renamed.'),
  name: z.string(),
  formerNames: z.array(z.string()).describe('Its earlier names, and those of projects that were merged into it.'),
  sessions: z.int(),
  lastEventAt: z.iso.datetime(),
  budget: budgetSchema.nullable(),
});

export type ProjectSummary = z.infer<typeof projectSummarySchema>;

export async function listProjects(db: Db, { limit, cursor }: PageQuery): Promise<Page<ProjectSummary>> {
  const [after] = decodeCursor(cursor, z.tuple([z.string()])) ?? [''];
  const settings = await loadSettings(db);
  const { allOf, projectNamed } = projectNamesOf(settings);
  const rows = await db
    .select({ name: sessions.project, sessions: count(), lastEventAt: max(sessions.lastEventAt) })
    .from(sessions)
    .where(gt(sessions.project, after))
    .groupBy(sessions.project)
    .orderBy(sessions.project)
    .limit(limit + 1);
  const present = (row: (typeof rows)[number]): ProjectSummary => ({
    ...row,
    id: projectNamed(row.name).id,
    formerNames: allOf(row.name)
      .filter((name) => name !== row.name)
      .sort(byText),
    lastEventAt: toIso(row.lastEventAt ?? 0),
    budget: budgetOf(settings, row.name) ?? null,
  });
  return pageOf(rows, limit, present, ({ name }) => [name]);
}
