import { lte } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { failedSignIns, invitations, signInLinks, signIns } from '@/db/schema/access';

/** Expired rows are already ignored wherever they are read, so this only frees space. */
export async function deleteExpiredAccess(db: Db, now: number): Promise<void> {
  await db.delete(failedSignIns).where(lte(failedSignIns.until, now));
  await db.delete(invitations).where(lte(invitations.expiresAt, now));
  await db.delete(signIns).where(lte(signIns.expiresAt, new Date(now)));
  await db.delete(signInLinks).where(lte(signInLinks.expiresAt, new Date(now)));
}
