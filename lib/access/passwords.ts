import { randomUUID } from 'node:crypto';
import { and, eq, ne } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { accounts, signIns, type users } from '@/db/schema/access';
import { endLinksFor } from './auth-rows';
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from './limits';
import { BY_PASSWORD, endInvitationsOf } from './users';

export const givenPassword = z.string().min(1).max(MAX_PASSWORD_LENGTH);

export const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH, `may have at most ${MAX_PASSWORD_LENGTH} characters`);

const isPasswordOf = (userId: string): ReturnType<typeof and> =>
  and(eq(accounts.userId, userId), eq(accounts.providerId, BY_PASSWORD));

export async function passwordHashOf(db: Db, userId: string): Promise<string | undefined> {
  const [account] = await db.select().from(accounts).where(isPasswordOf(userId));
  return account?.password ?? undefined;
}

/** Whoever knew the old one is signed out, and loses any other way in that they may have made with it. */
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
    .values({ id: randomUUID(), userId, accountId: userId, providerId: BY_PASSWORD, password: hash });
  await tx.delete(signIns).where(and(eq(signIns.userId, userId), ne(signIns.id, keptSignInId)));
  await endInvitationsOf(tx, user);
  await endLinksFor(tx, user.role);
}
