import { and, eq } from 'drizzle-orm';
import { either, greatest, insertRows, isAnyOf, least, mergeEach, preferStored, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { type Counter, NO_TOKENS } from '@/lib/wire/tokens';
import { NOTHING_RESENT, type Resent } from '../ledger/context';
import { type MessageUsage, mergeMessageUsage } from '../ledger/message-usage';
import { quarterOf } from '../spend';
import { sessionsSharingMessages } from './owners';

const GROWING = { ...mergeEach(Object.keys(NO_TOKENS) as Counter[], greatest), fast: either, usOnly: either };

export interface StoredMessages {
  /** The sessions that hold a message which another session already owns. */
  conflicting: string[];
  /** The sessions in which a stored message moved to another segment or quarter hour. */
  moved: Set<string>;
}

/** If two transactions both take ownership of a new message, a unique index fails one of them and it is retried. */
export async function storeMessageUsage(tx: Db, all: MessageUsage[], refolded: Set<string>): Promise<StoredMessages> {
  const usages = mergeBy(all, (usage) => compoundKey(usage.sessionId, usage.id), mergeMessageUsage);
  if (usages.length === 0) return { conflicting: [], moved: new Set() };
  const owned = await tx
    .select({ id: messages.id, sessionId: messages.sessionId, segment: messages.segment, at: messages.at })
    .from(messages)
    .where(
      and(
        isAnyOf(
          messages.id,
          usages.map((usage) => usage.id),
        ),
        eq(messages.owned, true),
      ),
    );

  const owners = new Map(owned.map((message) => [message.id, message]));
  const moved = new Set<string>();
  const rows = usages.map((usage) => {
    const owner = owners.get(usage.id) ?? usage;
    owners.set(usage.id, owner);
    if (owner.segment !== usage.segment || quarterOf(owner.at) !== quarterOf(usage.at)) moved.add(usage.sessionId);
    return { owned: owner.sessionId === usage.sessionId, ...usage };
  });
  await insertRows(
    tx,
    messages,
    rows.filter((row) => refolded.has(row.sessionId)),
    {
      on: ['sessionId', 'id'],
      merge: {
        ...GROWING,
        ...mergeEach(
          ['model', 'segment', 'run', 'at', 'seq', ...(Object.keys(NOTHING_RESENT) as (keyof Resent)[])],
          replace,
        ),
      },
    },
  );
  await insertRows(
    tx,
    messages,
    rows.filter((row) => !refolded.has(row.sessionId)),
    {
      on: ['sessionId', 'id'],
      merge: { ...GROWING, segment: preferStored, at: least, seq: least },
    },
  );
  return { conflicting: [...new Set(rows.filter((row) => !row.owned).map((row) => row.sessionId))], moved };
}

/**
 * Deletes the sessions' rows, for when a new fold may give their messages other ids. Returns the other sessions that held
 * one of those messages, and may now have to own it.
 */
export async function deleteMessageUsage(tx: Db, sessionIds: string[]): Promise<string[]> {
  if (sessionIds.length === 0) return [];
  const sharingIds = await sessionsSharingMessages(tx, sessionIds);
  await tx.delete(messages).where(isAnyOf(messages.sessionId, sessionIds));
  return sharingIds.filter((id) => !sessionIds.includes(id));
}
