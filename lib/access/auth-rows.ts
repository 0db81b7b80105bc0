// What better-auth stores of sign-ins and printed links, read and ended without it.
import { and, eq, gt, like } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { signIns, users, verifications } from '@/db/schema/access';
import type { Principal, UserRole } from './authorize';
import { IS_ACTIVE, NO_ADDRESS } from './users';

export async function principalOf(db: Db, signInId: string, now: number): Promise<Principal | undefined> {
  const [user] = await db
    .select({ userId: users.id, name: users.name, email: users.email, role: users.role })
    .from(signIns)
    .innerJoin(users, eq(users.id, signIns.userId))
    .where(and(eq(signIns.id, signInId), gt(signIns.expiresAt, new Date(now)), IS_ACTIVE));
  return (
    user && {
      role: user.role,
      name: user.email === NO_ADDRESS ? user.name : user.email,
      signIn: { id: signInId, userId: user.userId },
    }
  );
}

/** Called when someone gets a way in of their own. If that is an admin, the links that lie in a log stop working. */
export async function endLinksFor(db: Db, role: UserRole): Promise<void> {
  // better-auth keeps them beside the state of single sign-on, each with the address that it is for.
  if (role === 'admin') await db.delete(verifications).where(like(verifications.value, '%"email":%'));
}
