import { and, eq } from 'drizzle-orm';
import { either, greatest, insertRows, isAnyOf, keepKnown, least, mergeEach, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { type Counter, NO_TOKENS } from '@/lib/wire/tokens';
import { NOTHING_RESENT, type Resent } from '../ledger/context';
import { type Claim, mergeClaims } from '../ledger/message-usage';
import { quarterOf } from '../spend';

const GROWING = { ...mergeEach(Object.keys(NO_TOKENS) as Counter[], greatest), fast: either, usOnly: either };

export interface Claimed {
  /** The sessions that claim a message which another already owns. */
  contesting: string[];
  /** Those that had one of these messages in another stretch or quarter hour. */
  moved: Set<string>;
}

/** Two transactions that both take an unowned message meet at a unique index, and the loser is run again. */
export async function storeClaims(tx: Db, all: Claim[], refolded: Set<string>): Promise<Claimed> {
  const claims = mergeBy(all, (claim) => compoundKey(claim.sessionId, claim.id), mergeClaims);
  if (claims.length === 0) return { contesting: [], moved: new Set() };
  const owned = await tx
    .select({ id: messages.id, sessionId: messages.sessionId, stretch: messages.stretch, at: messages.at })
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

  const owners = new Map(owned.map((message) => [message.id, message]));
  const moved = new Set<string>();
  const rows = claims.map((claim) => {
    const owner = owners.get(claim.id) ?? claim;
    owners.set(claim.id, owner);
    if (owner.stretch !== claim.stretch || quarterOf(owner.at) !== quarterOf(claim.at)) moved.add(claim.sessionId);
    return { owned: owner.sessionId === claim.sessionId, ...claim };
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
  return { contesting: [...new Set(rows.filter((row) => !row.owned).map((row) => row.sessionId))], moved };
}
