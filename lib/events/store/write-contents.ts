import { eq } from 'drizzle-orm';
import { insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { contentChunks, eventContents, searchTexts } from '@/db/schema/events';
import { pipelined } from '@/db/transaction';
import { groupBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import type { ReceivedEvent } from '../event';
import { mergeContent } from '../merge';
import { type ContentRow, insertContentChunks, replaceContentChunk } from './content-chunks';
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
  /** Returns the same row if it gains nothing. */
  const filledIn = (row: ContentRow): ContentRow => {
    const more = incoming.get(keyOf(row));
    if (!more) return row;
    found.add(more);
    const content = mergeContent(row.content, more.content);
    if (!isSameData(content, row.content)) return { ...row, content };
    unchanged.add(keyOf(row));
    return row;
  };
  const changedRows = stored.rows.map(filledIn).filter((row, index) => row !== stored.rows[index]);
  const changedChunks = stored.chunks.flatMap((chunk) => {
    const rows = chunk.rows.map(filledIn);
    return rows.some((row, index) => row !== chunk.rows[index]) ? { ...chunk, rows } : [];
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
    insertContentChunks(tx, added.get(true) ?? []),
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
