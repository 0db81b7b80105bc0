import { desc, eq, lt } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { auditEntries } from '@/db/schema/audit';
import { isAppError } from '@/lib/base/errors';
import { MINUTE, toIso } from '@/lib/base/time';
import { decodeCursor, type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { AUDIT_ACTIONS, type AuditAction } from './actions';

export interface Change {
  at: number;
  actor: string;
  action: AuditAction;
  subject?: string | null;
  details: AuditEntry['details'];
}

export const auditEntrySchema = z.object({
  id: z.int(),
  at: z.iso.datetime(),
  actor: z.string().describe('The address of the user, or the name of the token, that made the change.'),
  action: z.enum(Object.keys(AUDIT_ACTIONS) as AuditAction[]),
  subject: z.string().nullable().describe('The name of what was changed.'),
  details: z
    .record(z.string(), z.unknown())
    .describe('The request’s query and body, without secrets or content. Each action has its own fields.'),
  confirmed: z
    .boolean()
    .describe('False while the change is being made, and afterwards if the server failed during it.'),
});

export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** Records a change that has already been made, or that is being made in the same transaction. */
export async function recordChange(db: Db, change: Change): Promise<void> {
  await db.insert(auditEntries).values({ ...change, confirmed: true });
}

/**
 * Writes the entry before making the change, so that a crash cannot leave a change unrecorded. If the change is
 * refused, the entry is deleted.
 */
export async function audited<Result>(db: Db, change: Change, make: () => Promise<Result>): Promise<Result> {
  const [entry] = await db
    .insert(auditEntries)
    .values({ ...change, confirmed: false })
    .returning();
  const isEntry = eq(auditEntries.id, entry?.id ?? 0);
  const result = await make().catch(async (error: unknown) => {
    if (isAppError(error)) await db.delete(auditEntries).where(isEntry);
    throw error;
  });
  await db.update(auditEntries).set({ confirmed: true }).where(isEntry);
  return result;
}

type Row = typeof auditEntries.$inferSelect;

const isUnconfirmedBackup = ({ action, confirmed }: Row): boolean => action === 'backup.create' && !confirmed;

/** A backup holds its own entry from before it was confirmed. That it was restored shows that it succeeded. */
async function confirmRestoredBackups(db: Db, rows: Row[]): Promise<Row[]> {
  if (!rows.some(isUnconfirmedBackup)) return rows;
  const restores = await db.select().from(auditEntries).where(eq(auditEntries.action, 'backup.restore'));
  const wasRestored = ({ at }: Row): boolean =>
    restores.some(({ details }) => Math.abs(Date.parse(String(details.takenAt)) - at) < MINUTE);
  return rows.map((row) => (isUnconfirmedBackup(row) ? { ...row, confirmed: wasRestored(row) } : row));
}

export async function listAudit(db: Db, { limit, cursor }: PageQuery): Promise<Page<AuditEntry>> {
  const after = decodeCursor(cursor, z.tuple([z.int()]));
  const rows = await db
    .select()
    .from(auditEntries)
    .where(after && lt(auditEntries.id, after[0]))
    .orderBy(desc(auditEntries.id))
    .limit(limit + 1);
  return pageOf(
    await confirmRestoredBackups(db, rows),
    limit,
    (row) => ({ ...row, action: row.action as AuditAction, at: toIso(row.at) }),
    ({ id }) => [id],
  );
}
