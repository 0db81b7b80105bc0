// A sign-in link lets the first admin in once, before anyone has a password.
import { createHash, randomUUID } from 'node:crypto';
import { and, eq, gt } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { signInLinks } from '@/db/schema/access';
import { DAY } from '@/lib/base/time';
import type { UserRole } from './authorize';
import { randomSecret } from './tokens';
import { activeUserIdOf, ensureFirstAdmin } from './users';

/** This is the form in which release 0.1.0 stored a link's hash. */
const identifierOf = (token: string): string => `magic-link:${createHash('sha256').update(token).digest('base64url')}`;

/** Returns the link's token. */
export async function createSignInLink(db: Db, now: number): Promise<string> {
  const token = randomSecret();
  await db.insert(signInLinks).values({
    id: randomUUID(),
    identifier: identifierOf(token),
    value: JSON.stringify({ email: await ensureFirstAdmin(db) }),
    expiresAt: new Date(now + DAY),
  });
  return token;
}

/** Uses up a link, and returns the id of its user. */
export async function consumeSignInLink(db: Db, token: string, now: number): Promise<string | undefined> {
  const [link] = await db
    .delete(signInLinks)
    .where(and(eq(signInLinks.identifier, identifierOf(token)), gt(signInLinks.expiresAt, new Date(now))))
    .returning();
  return link && activeUserIdOf(db, (JSON.parse(link.value) as { email: string }).email);
}

/**
 * Call this when a user gets a password or single sign-on. Once an admin has one, the sign-in links that the server
 * printed must stop working, because they may still be in a log.
 */
export async function revokeLinksIfAdmin(db: Db, role: UserRole): Promise<void> {
  if (role === 'admin') await db.delete(signInLinks);
}
