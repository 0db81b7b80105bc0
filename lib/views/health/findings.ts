import { and, eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/health';
import { toIso } from '@/lib/base/time';
import { checkOf, describeFault, type Fault } from '@/lib/health/finding';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';

export const findingSchema = z.object({
  sessionId: z.string(),
  check: z.string().describe('The check that found it, such as `mcp`, `policy` or `drift`.'),
  code: z.string(),
  subject: z.string().describe('The name of the server, tool or setting that it is about.'),
  severity: z.enum(['error', 'info']),
  message: z.string(),
  at: z.iso.datetime(),
  eventKey: z.string(),
});

export type Finding = z.infer<typeof findingSchema>;

function present(row: typeof findings.$inferSelect): Finding {
  const { sessionId, code, subject, isError, at, eventKey } = row;
  return {
    sessionId,
    check: checkOf(row as Fault),
    code,
    subject,
    severity: isError ? 'error' : 'info',
    message: `${describeFault(row as Fault)}.`,
    at: toIso(at),
    eventKey,
  };
}

export async function listFindings(db: Db, query: PageQuery & { session?: string }): Promise<Page<Finding>> {
  const { after, order } = newestFirst(query.cursor, findings.at, findings.sessionId, findings.code, findings.subject);
  const rows = await db
    .select()
    .from(findings)
    .where(and(query.session === undefined ? undefined : eq(findings.sessionId, query.session), after))
    .orderBy(...order)
    .limit(query.limit + 1);
  return pageOf(rows, query.limit, present, (row) => [row.at, row.sessionId, row.code, row.subject]);
}
