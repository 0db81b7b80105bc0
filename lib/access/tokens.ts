import { createHash, randomBytes, randomUUID, timingSafeEqual } from 'node:crypto';
import { and, eq, isNull } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { tokens } from '@/db/schema/access';
import { MINUTE, toIso, toIsoOrNull } from '@/lib/base/time';
import { loadProjectNames } from '@/lib/projects/store';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';
import { type GivenGrants, grantsSchema, loadGrants, presentGrants, toStoredGrants } from './grants';

export const tokenScopeSchema = z
  .enum(tokens.scope.enumValues)
  .describe('`ingest` may send events, and `read` may read everything but settings.');

const identity = { id: z.string(), name: z.string(), scope: tokenScopeSchema, projects: grantsSchema };

export const newTokenSchema = z.object({
  ...identity,
  token: z.string().describe('The secret. Only its hash is stored, so it cannot be read again.'),
});

export const tokenSummarySchema = z.object({
  ...identity,
  createdBy: z.string(),
  createdAt: z.iso.datetime(),
  lastUsedAt: z.iso.datetime().nullable().describe('Updated at most once a minute.'),
});

export type Scope = z.infer<typeof tokenScopeSchema>;
export type NewToken = z.infer<typeof newTokenSchema>;
export type TokenSummary = z.infer<typeof tokenSummarySchema>;

// Tokens are 256 random bits, so a slow hash would add nothing.
export const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex');

export const randomSecret = (): string => randomBytes(32).toString('base64url');

export function isSameSecret(given: string, expected: string | undefined): boolean {
  return expected !== undefined && timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(expected)));
}

export async function createToken(
  db: Db,
  { name, scope, createdBy, projects }: Pick<TokenSummary, 'name' | 'scope' | 'createdBy'> & { projects?: GivenGrants },
  now: number,
): Promise<NewToken> {
  const id = randomUUID();
  const token = `rv${scope[0]}_${randomSecret()}`;
  const grants = await toStoredGrants(db, projects, 'member');
  await db.insert(tokens).values({ id, name, scope, grants, hash: hashOf(token), createdBy, createdAt: now });
  return { id, name, scope, projects: await loadGrants(db, grants), token };
}

/** Returns false if there is no such token. */
export async function revokeToken(db: Db, id: string, now: number): Promise<boolean> {
  const revoked = await db
    .update(tokens)
    .set({ revokedAt: now })
    .where(and(eq(tokens.id, id), isNull(tokens.revokedAt)))
    .returning();
  return revoked.length > 0;
}

export async function listTokens(db: Db, { limit, cursor }: PageQuery): Promise<Page<TokenSummary>> {
  const { after, order } = newestFirst(cursor, tokens.createdAt, tokens.id);
  const rows = await db
    .select()
    .from(tokens)
    .where(and(isNull(tokens.revokedAt), after))
    .orderBy(...order)
    .limit(limit + 1);
  const names = await loadProjectNames(db);
  return pageOf(
    rows,
    limit,
    ({ id, name, scope, grants, createdBy, createdAt, lastUsedAt }) => ({
      id,
      name,
      scope,
      projects: presentGrants(grants, names),
      createdBy,
      createdAt: toIso(createdAt),
      lastUsedAt: toIsoOrNull(lastUsedAt),
    }),
    (row) => [row.createdAt, row.id],
  );
}

export async function findToken(db: Db, token: string): Promise<typeof tokens.$inferSelect | undefined> {
  const [found] = await db
    .select()
    .from(tokens)
    .where(and(eq(tokens.hash, hashOf(token)), isNull(tokens.revokedAt)));
  return found;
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
