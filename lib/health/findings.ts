import { and, desc, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/sessions';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/http/paging';
import { instant } from '@/lib/wire/fields';
import type { McpFault } from './mcp';

export interface Finding {
  sessionId: string;
  check: string;
  subject: string;
  severity: 'error' | 'info';
  message: string;
  at: string;
}

type Row = typeof findings.$inferSelect;

export async function storeMcpFaults(tx: Db, faults: (McpFault & { sessionId: string })[]): Promise<void> {
  const rows = faults.map(({ server, ...fault }) => ({ ...fault, check: 'mcp', subject: server }));
  await insertRows(tx, findings, rows, {
    on: ['sessionId', 'check', 'subject'],
    merge: { at: replace, resolved: replace },
  });
}

function messageOf({ code, subject, resolved }: Row): string {
  if (resolved) return `MCP server ${subject} failed at the start, and came up later.`;
  return code === 'mcp_misconfigured'
    ? `MCP server ${subject} has an invalid configuration, so its tools are missing.`
    : `MCP server ${subject} failed to connect, so its tools are missing.`;
}

function present(row: Row): Finding {
  const { sessionId, check, subject, resolved, at } = row;
  return {
    sessionId,
    check,
    subject,
    severity: resolved ? 'info' : 'error',
    message: messageOf(row),
    at: new Date(at).toISOString(),
  };
}

const cursorSchema = z.tuple([instant, z.string(), z.string(), z.string()]);

export async function listFindings(db: Db, query: PageQuery & { session?: string }): Promise<Page<Finding>> {
  const order = [findings.at, findings.sessionId, findings.check, findings.subject];
  const after = decodeCursor(query.cursor, cursorSchema);
  const rows = await db
    .select()
    .from(findings)
    .where(
      and(
        query.session === undefined ? undefined : eq(findings.sessionId, query.session),
        after && sql`${order} < ${[new Date(after[0]).toISOString(), ...after.slice(1)]}`,
      ),
    )
    .orderBy(...order.map((column) => desc(column)))
    .limit(query.limit + 1);
  return pageOf(rows, query.limit, present, (row) => [row.at, row.sessionId, row.check, row.subject]);
}
