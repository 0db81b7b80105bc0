// Reads and deletes the rows that better-auth stores for sign-ins and sign-in links, without calling it.

import { and, eq, gt, like } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { signIns, users, verifications } from '@/db/schema/access';
import type { Principal, UserRole } from './authorize';
import { inEffect, loadGrants } from './grants';
import { IS_ACTIVE, PLACEHOLDER_EMAIL } from './users';

export async function principalOf(db: Db, signInId: string, now: number): Promise<Principal | undefined> {
  const [user] = await db
    .select({ userId: users.id, name: users.name, email: users.email, role: users.role, grants: users.grants })
    .from(signIns)
    .innerJoin(users, eq(users.id, signIns.userId))
    .where(and(eq(signIns.id, signInId), gt(signIns.expiresAt, new Date(now)), IS_ACTIVE));
  if (!user) return undefined;
  const { role, grants } = inEffect(user);
  return {
    role,
    projects: await loadGrants(db, grants),
    name: user.email === PLACEHOLDER_EMAIL ? user.name : user.email,
    signIn: { id: signInId, userId: user.userId },
  };
}

/**
 * Call this when a user gets a password or single sign-on. Once an admin has one, the sign-in links that the server
 * printed must stop working, because they may still be in a log.
 */
export async function revokeLinksIfAdmin(db: Db, role: UserRole): Promise<void> {
  // better-auth stores links and single sign-on state in one table, and only links contain an email address.
  if (role === 'admin') await db.delete(verifications).where(like(verifications.value, '%"email":%'));
}
