import { randomUUID } from 'node:crypto';
import { and, eq } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { signIns, users } from '@/db/schema/access';
import type { Principal } from './authorize';
import { inEffect, loadGrants } from './grants';
import { hashOf, randomSecret } from './tokens';
import { IS_ACTIVE, PLACEHOLDER_EMAIL } from './users';

/** Returns the token for the browser's cookie. Only its hash is stored. */
export async function startSignIn(db: Db, userId: string, now: number, lifetimeMs: number): Promise<string> {
  const token = randomSecret();
  const times = { createdAt: new Date(now), expiresAt: new Date(now + lifetimeMs) };
  await db.insert(signIns).values({ id: randomUUID(), userId, hash: hashOf(token), ...times });
  return token;
}

const selectByHash = preparedForIds((db, hashes) =>
  db
    .select({
      signInId: signIns.id,
      expiresAt: signIns.expiresAt,
      userId: users.id,
      name: users.name,
      email: users.email,
      role: users.role,
      grants: users.grants,
    })
    .from(signIns)
    .innerJoin(users, eq(users.id, signIns.userId))
    .where(and(isAnyOf(signIns.hash, hashes), IS_ACTIVE)),
);

export async function principalOf(db: Db, token: string, now: number): Promise<Principal | undefined> {
  const [user] = await selectByHash(db, [hashOf(token)]);
  if (!user || user.expiresAt.getTime() <= now) return undefined;
  const { role, grants } = inEffect(user);
  return {
    role,
    projects: await loadGrants(db, grants),
    name: user.email === PLACEHOLDER_EMAIL ? user.name : user.email,
    signIn: { id: user.signInId, userId: user.userId },
  };
}

export async function endSignIn(db: Db, token: string): Promise<void> {
  await db.delete(signIns).where(eq(signIns.hash, hashOf(token)));
}
