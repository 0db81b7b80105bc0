import { eq } from 'drizzle-orm';
import { insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { contentChunks, eventContents, searchTexts } from '@/db/schema/events';
import { pipelined } from '@/db/transaction';
import { groupBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import type { Content } from '@/lib/wire/event';
import type { ReceivedEvent } from '../event';
import { mergeContent } from '../merge';
import { type ContentRow, findInChunks, hashed, insertContentChunks, replaceContentChunk } from './content-chunks';
import { keyOf, loadStoredContent } from './contents';
import { storeSearchTexts } from './search-index';

export interface ContentPlan {
  /** The event may have arrived before, so some of its content may be stored. */
  mayBeKnown(sessionId: string, key: string): boolean;
  /** The session's batch is large enough to be written in chunks. */
  packs(sessionId: string): boolean;
  /** Lists of sessions show this event's content, so it is kept as a row, which is quicker to read. */
  isListed(sessionId: string, key: string): boolean;
}

function incomingContent(received: ReceivedEvent[], storedAt: number): Map<string, ContentRow> {
  const incoming = new Map<string, ContentRow>();
  for (const {
    sessionId,
    event: { key },
    content,
  } of received) {
    if (!content) continue;
    const id = keyOf({ sessionId, key });
    const earlier = incoming.get(id);
    incoming.set(id, { sessionId, key, content: earlier ? mergeContent(earlier.content, content) : content, storedAt });
  }
  return incoming;
}

/** Stores content and indexes it for search. Returns the sessions in which an event that was already stored gained some. */
export async function storeContent(
  tx: Db,
  received: ReceivedEvent[],
  plan: ContentPlan,
  now: number,
): Promise<string[]> {
  const incoming = incomingContent(received, now);
  const known = [...incoming.values()].flatMap(({ sessionId, key }) =>
    plan.mayBeKnown(sessionId, key) ? { sessionId, key } : [],
  );
  const stored = await loadStoredContent(tx, known);

  const [found, unchanged] = [new Set<ContentRow>(), new Set<string>()];
  /** Returns the same item if it gains nothing. */
  const filledIn = <Item extends { content: Content }>(item: Item, more: ContentRow | undefined): Item => {
    if (!more) return item;
    found.add(more);
    const content = mergeContent(item.content, more.content);
    if (!isSameData(content, item.content)) return { ...item, content };
    unchanged.add(keyOf(more));
    return item;
  };
  const changedRows = stored.rows
    .map((row) => filledIn(row, incoming.get(keyOf(row))))
    .filter((row, index) => row !== stored.rows[index]);
  const additions = new Map(findInChunks(stored.chunks, [...incoming.values()]).map(([more, item]) => [item, more]));
  const changedChunks = stored.chunks.flatMap((chunk) => {
    const items = chunk.items.map((item) => filledIn(item, additions.get(item)));
    return items.some((item, index) => item !== chunk.items[index]) ? { ...chunk, items } : [];
  });
  const added = groupBy(
    [...incoming.values()].filter((row) => !found.has(row)),
    ({ sessionId, key }) => plan.packs(sessionId) && !plan.isListed(sessionId, key),
  );
  const toIndex = received.filter(
    ({ sessionId, event: { key } }) => unchanged.size === 0 || !unchanged.has(keyOf({ sessionId, key })),
  );

  await pipelined(
    insertRows(tx, eventContents, added.get(false) ?? []),
    insertRows(tx, eventContents, changedRows, { on: ['sessionId', 'key'], merge: { content: replace } }),
    insertContentChunks(tx, (added.get(true) ?? []).map(hashed)),
    storeSearchTexts(tx, toIndex, plan.packs, now),
    ...changedChunks.map((chunk) => replaceContentChunk(tx, chunk)),
  );
  return known.flatMap((key) => (unchanged.has(keyOf(key)) ? [] : key.sessionId));
}

/** Deletes all of a session's content, and keeps its events. */
export async function deleteContent(tx: Db, sessionId: string): Promise<void> {
  for (const table of [eventContents, contentChunks, searchTexts])
    await tx.delete(table).where(eq(table.sessionId, sessionId));
}
