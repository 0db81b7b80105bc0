import { and, or } from 'drizzle-orm';
import {
  type Conflict,
  either,
  greatest,
  insertRows,
  isAnyOf,
  least,
  mergeEach,
  preferStored,
  updateRows,
} from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { pipelined } from '@/db/transaction';
import { chunksOf, compoundKey, distinctValues } from '@/lib/base/collections';
import { type Counter, NO_TOKENS } from '@/lib/wire/tokens';
import { NOTHING_RESENT, type Resent } from '../ledger/context';
import type { MessageUsage } from '../ledger/message-usage';
import { quarterOf } from '../spend';
import { sessionsSharingMessages } from './owners';

const GROWING = { ...mergeEach(Object.keys(NO_TOKENS) as Counter[], greatest), fast: either, usOnly: either };

const keyOf = ({ sessionId, id }: Pick<MessageUsage, 'sessionId' | 'id'>): string => compoundKey(sessionId, id);

export interface StoredMessages {
  /** The sessions that hold a message which another session already owns. */
  conflicting: string[];
  /** The sessions in which a stored message moved to another segment or quarter hour. */
  moved: Set<string>;
}

const GROWING_FIELDS = Object.keys(GROWING) as (keyof typeof GROWING)[];
const PLACE_FIELDS = ['segment', 'at', 'seq'] as const;
const FOLDED_FIELDS = [...PLACE_FIELDS, 'model', 'run', ...(Object.keys(NOTHING_RESENT) as (keyof Resent)[])] as const;

/** One statement writes at most this many, so that a long session does not hold up other requests. */
const MESSAGES_AT_ONCE = 1024;

type MessageRow = typeof messages.$inferSelect;

const rowOf = (usage: MessageUsage, owned: boolean): MessageRow => ({
  owned,
  ...usage,
  cacheWrite1h: usage.cacheWrite1h || null,
  webSearches: usage.webSearches || null,
  carriedRead: usage.carriedRead || null,
  carriedWritten: usage.carriedWritten || null,
  carriedInput: usage.carriedInput || null,
  expired: usage.expired || null,
  broken: usage.broken || null,
});

function updateMessages(
  tx: Db,
  changed: MessageRow[],
  fields: readonly (keyof MessageUsage)[],
  merge: Conflict<typeof messages>['merge'],
): Promise<void> {
  const names = ['id', 'sessionId', ...GROWING_FIELDS, ...fields] as const;
  const rows = changed.map((row) => Object.fromEntries(names.map((name) => [name, row[name]])));
  return updateRows(tx, messages, rows, ['id', 'sessionId'], { ...GROWING, ...merge });
}

async function storeSome(
  tx: Db,
  usages: MessageUsage[],
  refoldedAfter: Map<string, number>,
  result: StoredMessages,
): Promise<void> {
  const { id, sessionId, owned, segment, at, seq } = messages;
  const isOwn = isAnyOf(sessionId, distinctValues(usages.map((usage) => usage.sessionId)));
  const found = await tx
    .select({ id, sessionId, owned, segment, at, seq })
    .from(messages)
    .where(
      and(
        isAnyOf(
          id,
          usages.map((usage) => usage.id),
        ),
        or(owned, isOwn),
      ),
    );
  const stored = new Map(found.map((message) => [keyOf(message), message]));
  const owners = new Map<string, Pick<MessageUsage, 'sessionId' | 'segment' | 'at'>>(
    found.flatMap((message) => (message.owned ? [[message.id, message]] : [])),
  );

  const [added, replaced, extended]: [MessageRow[], MessageRow[], MessageRow[]] = [[], [], []];
  for (const usage of usages) {
    const owner = owners.get(usage.id) ?? usage;
    owners.set(usage.id, owner);
    if (owner.segment !== usage.segment || quarterOf(owner.at) !== quarterOf(usage.at))
      result.moved.add(usage.sessionId);
    if (owner.sessionId !== usage.sessionId) result.conflicting.push(usage.sessionId);
    const before = stored.get(keyOf(usage));
    const row = rowOf(usage, owner.sessionId === usage.sessionId);
    if (!before) added.push(row);
    else (before.seq > (refoldedAfter.get(usage.sessionId) ?? before.seq) ? replaced : extended).push(row);
  }
  await pipelined(
    insertRows(tx, messages, added),
    updateMessages(tx, replaced, FOLDED_FIELDS, {}),
    updateMessages(tx, extended, PLACE_FIELDS, { segment: preferStored, at: least, seq: least }),
  );
}

/**
 * `all` must have each of a session's messages once. `refoldedAfter` has the sequence number after which a session was
 * folded again. If two transactions both take ownership of a new message, a unique index fails one of them and
 * it is retried.
 */
export async function storeMessageUsage(
  tx: Db,
  all: MessageUsage[],
  refoldedAfter: Map<string, number>,
): Promise<StoredMessages> {
  const result: StoredMessages = { conflicting: [], moved: new Set() };
  for (const usages of chunksOf(all, MESSAGES_AT_ONCE)) await storeSome(tx, usages, refoldedAfter, result);
  return { ...result, conflicting: distinctValues(result.conflicting) };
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
