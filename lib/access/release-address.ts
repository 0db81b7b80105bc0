import { and, eq, isNotNull, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { users } from '@/db/schema/access';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';

/**
 * A removed user's address may have gone to someone else, who must not get that user's private sessions or spend. A
 * removed user who has either is therefore given another address, so that whoever joins with this one is a new user.
 * Returns true if it did that.
 */
export async function releaseAddress(tx: Db, email: string): Promise<boolean> {
  const hasHistory = sql`(exists (select from ${sessions} where owner_id = ${users}.id)
    or exists (select from ${sources} where person_id = ${users}.id))`;
  const released = await tx
    .update(users)
    .set({ email: sql`${users.email} || ' (removed, ' || left(${users.id}, 8) || ')'` })
    .where(and(eq(users.email, email), isNotNull(users.removedAt), hasHistory))
    .returning({ id: users.id });
  return released.length > 0;
}
