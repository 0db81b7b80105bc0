import { and, eq } from 'drizzle-orm';
import { either, greatest, insertRows, isAnyOf, keepKnown, least, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { compoundKey, mergeBy } from '@/lib/group';
import { type Counter, NO_TOKENS } from '@/lib/wire/tokens';
import { type Claim, mergeClaims } from '../ledger/claims';
import { NOTHING_RESENT, type Resent } from '../ledger/context';

const GROWING = { ...mergeEach(Object.keys(NO_TOKENS) as Counter[], greatest), fast: either, usOnly: either };

/**
 * Stores the claims, and returns the sessions that claim a message which another already owns. Two transactions that
 * both take an unowned message meet at a unique index, and the loser is run again.
 */
export async function storeClaims(tx: Db, all: Claim[], refolded: Set<string>): Promise<string[]> {
  const claims = mergeBy(all, (claim) => compoundKey(claim.sessionId, claim.id), mergeClaims);
  if (claims.length === 0) return [];
  const owned = await tx
    .select({ id: messages.id, sessionId: messages.sessionId })
    .from(messages)
    .where(
      and(
        isAnyOf(
          messages.id,
          claims.map((claim) => claim.id),
        ),
        eq(messages.owned, true),
      ),
    );

  const owners = new Map(owned.map((message) => [message.id, message.sessionId]));
  const rows = claims.map((claim) => {
    if (!owners.has(claim.id)) owners.set(claim.id, claim.sessionId);
    return { ...claim, owned: owners.get(claim.id) === claim.sessionId };
  });
  await insertRows(
    tx,
    messages,
    rows.filter((row) => refolded.has(row.sessionId)),
    {
      on: ['sessionId', 'id'],
      merge: {
        ...GROWING,
        ...mergeEach(['stretch', 'run', 'at', 'seq', ...(Object.keys(NOTHING_RESENT) as (keyof Resent)[])], replace),
      },
    },
  );
  await insertRows(
    tx,
    messages,
    rows.filter((row) => !refolded.has(row.sessionId)),
    {
      on: ['sessionId', 'id'],
      merge: { ...GROWING, stretch: keepKnown, at: least, seq: least },
    },
  );
  return [...new Set(rows.filter((row) => !row.owned).map((row) => row.sessionId))];
}
