// The alert review needs all conditions at once, so it cannot find a bad session by trying halves of them.
import { gt } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { KINDS } from '@/lib/alerts/rules';
import { setAsideSession } from './store';

const storedConditions = z
  .array(z.object({ kind: z.enum(KINDS), cause: z.string(), since: z.number(), sign: z.object({ code: z.string() }) }))
  .nullable();

export const areReadable = (conditions: unknown): boolean => storedConditions.safeParse(conditions).success;

/** Clears the stored conditions that cannot be read. Trying their session again derives them anew. */
export function setAsideUnreadableConditions(db: Db, now: number): Promise<void> {
  return db.transaction(async (tx) => {
    const found = await tx
      .select({ id: sessions.id, conditions: sessions.conditions })
      .from(sessions)
      .where(gt(sessions.conditionsUntil, now));
    const ids = found.flatMap(({ id, conditions }) => (areReadable(conditions) ? [] : id));
    await tx.update(sessions).set({ conditions: null, conditionsUntil: null }).where(isAnyOf(sessions.id, ids));
    for (const id of ids) await setAsideSession(tx, id, 'alerts', 'Its stored alert conditions cannot be read.', now);
  });
}
