// The time that sessions have spent waiting for a person.
import { and, count, eq, gte, lt, sql } from 'drizzle-orm';
import { z } from 'zod';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { waits } from '@/db/schema/waits';
import { byText, groupBy, sum } from '@/lib/base/collections';
import { isOrderedRange, timeParam } from '@/lib/query/params';
import { dimensionParams } from '../filters/params';
import { JOIN_HOST_AND_SOURCE, sessionMatches } from '../filters/sql';

export const waitFilterSchema = z
  .object({
    ...dimensionParams,
    from: timeParam.optional().describe('Keeps the waits that began at or after this time.'),
    to: timeParam.optional().describe('Keeps the waits that began before this time.'),
  })
  .refine(isOrderedRange, 'from must not be after to');

const figures = { waits: z.int(), waitedMs: z.number() };

export const waitReportSchema = z.object({
  projects: z
    .array(
      z.object({
        project: z.string(),
        ...figures,
        tools: z
          .array(z.object({ tool: z.string().nullable(), ...figures }))
          .describe('The ten tools that were asked about most often.'),
      }),
    )
    .describe('The longest total first.'),
});

export type WaitReport = z.infer<typeof waitReportSchema>;

const TOOLS_SHOWN = 10;

const WAITED_MS =
  sql`coalesce(sum(extract(epoch from ${qualified(waits.endedAt)} - ${qualified(waits.startedAt)}) * 1000), 0)`.mapWith(
    Number,
  );

export async function loadWaitedMs(db: Db, sessionId: string): Promise<number> {
  const [row] = await db.select({ waitedMs: WAITED_MS }).from(waits).where(eq(waits.sessionId, sessionId));
  return row?.waitedMs ?? 0;
}

export async function loadWaitReport(db: Db, filter: z.output<typeof waitFilterSchema>): Promise<WaitReport> {
  const { from, to } = filter;
  const rows = await db
    .select({
      project: sql<string>`${sessions.project}`,
      tool: sql<string | null>`${waits.tool}`,
      waits: count(),
      waitedMs: WAITED_MS,
    })
    .from(sql`${waits} join ${sessions} on ${sessions.id} = ${waits.sessionId} ${JOIN_HOST_AND_SOURCE}`)
    .where(
      and(
        sessionMatches(filter),
        from === undefined ? undefined : gte(waits.startedAt, from),
        to === undefined ? undefined : lt(waits.startedAt, to),
      ),
    )
    .groupBy(sessions.project, waits.tool);
  const projects = [...groupBy(rows, ({ project }) => project)].map(([project, own]) => ({
    project,
    waits: sum(own.map((row) => row.waits)),
    waitedMs: sum(own.map((row) => row.waitedMs)),
    tools: own
      .map(({ tool, waits, waitedMs }) => ({ tool, waits, waitedMs }))
      .sort((a, b) => b.waits - a.waits || b.waitedMs - a.waitedMs)
      .slice(0, TOOLS_SHOWN),
  }));
  return { projects: projects.sort((a, b) => b.waitedMs - a.waitedMs || byText(a.project, b.project)) };
}
