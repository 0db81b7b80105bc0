// Reads content from rows and chunks alike. Rows are read first, so that a compaction in between hides none of it.
import { and, eq, gt, inArray, sql } from 'drizzle-orm';
import { hasKeyIn } from '@/db/bulk';
import { CHUNK_ITEMS, holdsAnyOf } from '@/db/chunks';
import type { Db } from '@/db/database';
import { contentChunks, eventContents } from '@/db/schema/events';
import { chunksOf, compoundKey } from '@/lib/base/collections';
import type { Content } from '@/lib/wire/event';
import type { EventKey } from '../event';
import {
  type ContentChunk,
  type ContentRow,
  findInChunks,
  type HashedContent,
  hashed,
  loadContentChunks,
} from './content-chunks';

declare module '@/db/json' {
  interface JsonTypes {
    content: Content;
  }
}

/** Looks up what was loaded for one event. */
type Lookup<Value> = (sessionId: string | null, key: string | null | undefined) => Value | undefined;

const CHUNKS_AT_ONCE = 8;

export const keyOf = ({ sessionId, key }: EventKey): string => compoundKey(sessionId, key);

function lookupOf<Value>(entries: (readonly [string, Value])[]): Lookup<Value> {
  const values = new Map(entries);
  return (sessionId, key) => values.get(compoundKey(sessionId ?? '', key ?? ''));
}

/** Loads the chunks that hold any of the keys that are not among `found`. */
async function loadChunksFor(db: Db, keys: EventKey[], found: EventKey[]): Promise<ContentChunk[]> {
  const foundKeys = new Set(found.map(keyOf));
  const missing = keys.filter((key) => !foundKeys.has(keyOf(key)));
  return missing.length === 0 ? [] : loadContentChunks(db, holdsAnyOf(contentChunks, missing));
}

/** Loads the content of these events where it is stored. The chunks also hold that of other events. */
export async function loadStoredContent(
  db: Db,
  keys: EventKey[],
): Promise<{ rows: ContentRow[]; chunks: ContentChunk[] }> {
  const rows = keys.length === 0 ? [] : await db.select().from(eventContents).where(hasKeyIn(eventContents, keys));
  return { rows, chunks: await loadChunksFor(db, keys, rows) };
}

const rowsAmong = (chunks: ContentChunk[], keys: EventKey[]): (EventKey & { content: Content })[] =>
  findInChunks(chunks, keys).map(([{ sessionId, key }, { content }]) => ({ sessionId, key, content }));

export async function loadContents(db: Db, keys: EventKey[]): Promise<Lookup<Content>> {
  const { rows, chunks } = await loadStoredContent(db, keys);
  return lookupOf([...rows, ...rowsAmong(chunks, keys)].map((row) => [keyOf(row), row.content] as const));
}

/** Loads only the first `length` characters of each event's text, since a list needs no more of a long prompt. */
export async function loadTextStarts(db: Db, keys: EventKey[], length: number): Promise<Lookup<string | null>> {
  if (keys.length === 0) return lookupOf([]);
  const { sessionId, key, content } = eventContents;
  const rows = await db
    .select({ sessionId, key, text: sql<string | null>`left(${content} ->> 'text', ${length})` })
    .from(eventContents)
    .where(hasKeyIn(eventContents, keys));
  const packed = rowsAmong(await loadChunksFor(db, keys, rows), keys).map(({ content: { text }, ...row }) => ({
    ...row,
    text: text?.slice(0, length).toWellFormed() ?? null,
  }));
  return lookupOf([...rows, ...packed].map((row) => [keyOf(row), row.text] as const));
}

/** Reads all of a session's content a part at a time, in no particular order. An event may come twice. */
export async function* scanContent(db: Db, sessionId: string): AsyncGenerator<HashedContent[]> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows: ContentRow[] = await db
      .select()
      .from(eventContents)
      .where(and(eq(eventContents.sessionId, sessionId), gt(eventContents.key, after)))
      .orderBy(eventContents.key)
      .limit(CHUNK_ITEMS);
    yield rows.map(hashed);
    after = rows[CHUNK_ITEMS - 1]?.key;
  }
  const isOwn = eq(contentChunks.sessionId, sessionId);
  const ids = (await db.select({ id: contentChunks.id }).from(contentChunks).where(isOwn)).map(({ id }) => id);
  for (const some of chunksOf(ids, CHUNKS_AT_ONCE))
    yield (await loadContentChunks(db, and(isOwn, inArray(contentChunks.id, some)))).flatMap(({ items }) => items);
}
