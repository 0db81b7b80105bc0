import { randomUUID } from 'node:crypto';
import { and, eq, ne } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { accounts, invitations, signIns, type users } from '@/db/schema/access';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from './limits';
import { revokeLinksIfAdmin } from './sign-in-links';
import { PASSWORD_PROVIDER } from './users';

export const existingPassword = z.string().min(1).max(MAX_PASSWORD_LENGTH);

export const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH, `may have at most ${MAX_PASSWORD_LENGTH} characters`);

const isPasswordOf = (userId: string): ReturnType<typeof and> =>
  and(eq(accounts.userId, userId), eq(accounts.providerId, PASSWORD_PROVIDER));

export async function passwordHashOf(db: Db, userId: string): Promise<string | undefined> {
  const [account] = await db.select().from(accounts).where(isPasswordOf(userId));
  return account?.password ?? undefined;
}

/** Also ends the user's other sign-ins, and any link that signs them in or resets their password, in case someone else knew the old password. */
export async function storePassword(
  tx: Db,
  user: typeof users.$inferSelect,
  hash: string,
  keptSignInId = '',
): Promise<void> {
  const userId = user.id;
  await tx.delete(accounts).where(isPasswordOf(userId));
  await tx
    .insert(accounts)
    .values({ id: randomUUID(), userId, accountId: userId, providerId: PASSWORD_PROVIDER, password: hash });
  await tx.delete(signIns).where(and(eq(signIns.userId, userId), ne(signIns.id, keptSignInId)));
  await tx.delete(invitations).where(eq(invitations.email, user.email));
  await revokeLinksIfAdmin(tx, user.role);
}
