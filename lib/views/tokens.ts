import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import { qualified } from '@/db/bulk';
import type { Db } from '@/db/database';
import { tokens, users } from '@/db/schema/access';
import { hosts } from '@/db/schema/hosts';
import { OPERATOR_NAME } from '@/lib/access/authorize';
import { presentGrants } from '@/lib/access/grants';
import { personOf, personSchema } from '@/lib/access/people';
import { IS_IN_FORCE, newTokenSchema } from '@/lib/access/tokens';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { loadProjectNames } from '@/lib/projects/store';
import { newestFirst } from '@/lib/query/keyset';
import { type Page, type PageQuery, pageOf } from '@/lib/query/paging';

export const tokenSummarySchema = newTokenSchema.omit({ token: true }).extend({
  createdBy: z.string(),
  madeByUserId: z.string().nullable().describe('Null if no user made it.'),
  isMakerRemoved: z.boolean().describe('The user who made it has been removed, and may still know its secret.'),
  person: personSchema.nullable().describe('For a personal token, the user whose hosts use it.'),
  isServersOwn: z.boolean().describe('The server made it for the agents on its own machine.'),
  hosts: z.array(z.string()).describe('The names of the hosts that last sent with it.'),
  createdAt: z.iso.datetime(),
  lastUsedAt: z.iso.datetime().nullable().describe('Updated at most once a minute.'),
});

export type TokenSummary = z.infer<typeof tokenSummarySchema>;

const COLUMNS = {
  token: tokens,
  person: personOf(qualified(tokens.personId)),
  isMakerRemoved: sql<boolean>`exists (
    select from ${users} as maker where maker.id = ${qualified(tokens.madeByUserId)} and maker.removed_at is not null)`,
  hosts: sql<string[]>`to_jsonb(array(
    select host.name from ${hosts} as host
    where host.token_id = ${qualified(tokens.id)} and host.retired_at is null order by host.name))`,
};

/** With `personId`, lists only that user's personal tokens. */
export async function listTokens(db: Db, { limit, cursor }: PageQuery, personId?: string): Promise<Page<TokenSummary>> {
  const { after, order } = newestFirst(cursor, tokens.createdAt, tokens.id);
  const rows = await db
    .select(COLUMNS)
    .from(tokens)
    .where(and(IS_IN_FORCE, personId === undefined ? undefined : eq(tokens.personId, personId), after))
    .orderBy(...order)
    .limit(limit + 1);
  const names = await loadProjectNames(db);
  return pageOf(
    rows,
    limit,
    ({ token: { id, name, scope, grants, createdBy, madeByUserId, createdAt, lastUsedAt }, ...links }) => ({
      id,
      name,
      scope,
      projects: presentGrants(grants, names),
      createdBy,
      madeByUserId,
      isServersOwn: name === OPERATOR_NAME && createdBy === OPERATOR_NAME,
      ...links,
      createdAt: toIso(createdAt),
      lastUsedAt: toIsoOrNull(lastUsedAt),
    }),
    ({ token }) => [token.createdAt, token.id],
  );
}
