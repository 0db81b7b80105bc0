import { createHash, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { and, eq, isNull } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { tokens } from '@/db/schema/access';
import { AppError } from '@/lib/base/errors';
import { MINUTE } from '@/lib/base/time';
import { type GivenGrants, grantsSchema, loadGrants, toStoredGrants } from './grants';

export const tokenScopeSchema = z
  .enum(tokens.scope.enumValues)
  .describe('`ingest` may send events, and `read` may read everything but settings.');

export const newTokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  scope: tokenScopeSchema,
  projects: grantsSchema,
  token: z.string().describe('The secret. Only its hash is stored, so it cannot be read again.'),
});

export type Scope = z.infer<typeof tokenScopeSchema>;
export type NewToken = z.infer<typeof newTokenSchema>;

// Tokens are 256 random bits, so a slow hash would add nothing.
export const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex');

export const randomSecret = (): string => randomBytes(32).toString('base64url');

export function isSameSecret(given: string, expected: string | undefined): boolean {
  return expected !== undefined && timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(expected)));
}

export interface TokenRequest {
  name: string;
  scope: Scope;
  createdBy: string;
  madeByUserId?: string;
  /** This makes it a personal token. */
  personId?: string;
  projects?: GivenGrants;
}

const MAX_PERSONAL_TOKENS = 20;

export const IS_IN_FORCE = isNull(tokens.revokedAt);

export async function createToken(db: Db, { projects, ...made }: TokenRequest, now: number): Promise<NewToken> {
  const { name, scope, personId } = made;
  if (personId && (await db.$count(tokens, and(IS_IN_FORCE, eq(tokens.personId, personId)))) >= MAX_PERSONAL_TOKENS)
    throw new AppError('invalid_request', `You can have ${MAX_PERSONAL_TOKENS} tokens. Revoke one first.`);
  const id = randomUUID();
  const token = `rv${scope[0]}_${randomSecret()}`;
  const grants = await toStoredGrants(db, projects, 'member');
  await db.insert(tokens).values({ id, ...made, grants, hash: hashOf(token), createdAt: now });
  return { id, name, scope, projects: await loadGrants(db, grants), token };
}

/** Returns false if there is no such token. With `personId`, it must be that user's personal token. */
export async function revokeToken(db: Db, id: string, now: number, personId?: string): Promise<boolean> {
  const revoked = await db
    .update(tokens)
    .set({ revokedAt: now })
    .where(and(eq(tokens.id, id), IS_IN_FORCE, personId === undefined ? undefined : eq(tokens.personId, personId)))
    .returning();
  return revoked.length > 0;
}

export async function revokeTokensOf(db: Db, personId: string, now: number): Promise<void> {
  await db
    .update(tokens)
    .set({ revokedAt: now })
    .where(and(eq(tokens.personId, personId), IS_IN_FORCE));
}

const selectByHash = preparedForIds((db, hashes) =>
  db
    .select()
    .from(tokens)
    .where(and(isAnyOf(tokens.hash, hashes), IS_IN_FORCE)),
);

export async function findToken(db: Db, token: string): Promise<typeof tokens.$inferSelect | undefined> {
  return (await selectByHash(db, [hashOf(token)]))[0];
}

/**
 * Finds a token and records its use. That is done at most once a minute, or every batch would write a row that many
 * hosts share.
 */
export async function authenticateToken(db: Db, token: string, now: number): ReturnType<typeof findToken> {
  const found = await findToken(db, token);
  if (found && now - (found.lastUsedAt ?? 0) >= MINUTE)
    await db.update(tokens).set({ lastUsedAt: now }).where(eq(tokens.id, found.id));
  return found;
}
