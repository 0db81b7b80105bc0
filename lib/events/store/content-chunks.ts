// A chunk of content holds no keys. They are random and would not compress, and the hash of each is stored beside it.
import { and, eq, type SQL } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import { CHUNK_ITEMS, type Effort, hashOf, packText, unpack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { contentChunks, type eventContents } from '@/db/schema/events';
import { compoundKey, groupBy } from '@/lib/base/collections';
import { HOUR } from '@/lib/base/time';
import type { Content } from '@/lib/wire/event';

export type ContentRow = typeof eventContents.$inferSelect;

/** One event's content, with the hash of the event's key. */
export type HashedContent = Omit<ContentRow, 'key'> & { hash: number };

export const hashed = ({ sessionId, key, content, storedAt }: ContentRow): HashedContent => ({
  sessionId,
  hash: hashOf(key),
  content,
  storedAt,
});

/** A chunk ends once its JSON is this long. */
const CHUNK_CHARACTERS = 2 ** 17;

/** Retention deletes a chunk whole, so a chunk holds only what one session received within one hour. */
export const bySessionAndHour = <Row extends { sessionId: string; storedAt: number }>(rows: Row[]): Row[][] =>
  [...groupBy(rows, ({ sessionId }) => sessionId).values()].flatMap((own) => [
    ...groupBy(own, ({ storedAt }) => Math.floor(storedAt / HOUR)).values(),
  ]);

function split(items: HashedContent[]): { items: HashedContent[]; texts: string[] }[] {
  const parts: { items: HashedContent[]; texts: string[]; length: number }[] = [];
  for (const item of items) {
    let part = parts.at(-1);
    if (!part || part.length >= CHUNK_CHARACTERS || part.items.length >= CHUNK_ITEMS) {
      part = { items: [], texts: [], length: 0 };
      parts.push(part);
    }
    const text = JSON.stringify(item.content);
    part.items.push(item);
    part.texts.push(text);
    part.length += text.length;
  }
  return parts;
}

export async function insertContentChunks(tx: Db, all: HashedContent[], effort?: Effort): Promise<void> {
  const chunks = bySessionAndHour(all)
    .flatMap(split)
    .map(async ({ items, texts }) => ({
      sessionId: items[0]?.sessionId,
      storedAt: Math.max(...items.map(({ storedAt }) => storedAt)),
      hashes: items.map(({ hash }) => hash),
      contents: await packText(`[${texts.join()}]`, effort),
    }));
  await insertRows(tx, contentChunks, await Promise.all(chunks));
}

export interface ContentChunk extends Pick<typeof contentChunks.$inferSelect, 'sessionId' | 'id'> {
  items: HashedContent[];
}

export async function loadContentChunks(db: Db, where: SQL | undefined): Promise<ContentChunk[]> {
  const chunks = await db.select().from(contentChunks).where(where);
  return Promise.all(
    chunks.map(async ({ sessionId, id, storedAt, hashes, contents }) => {
      const all = await unpack<Content[]>(contents);
      return {
        sessionId,
        id,
        items: hashes.map((hash, index) => ({ sessionId, hash, content: all[index] as Content, storedAt })),
      };
    }),
  );
}

/** Pairs each of the wanted events with its content, if one of the chunks holds that. */
export function findInChunks<Wanted extends { sessionId: string; key: string }>(
  chunks: ContentChunk[],
  wanted: Wanted[],
): [Wanted, HashedContent][] {
  if (chunks.length === 0) return [];
  const byHash = new Map(wanted.map((one) => [compoundKey(one.sessionId, hashOf(one.key)), one]));
  return chunks.flatMap(({ items }) =>
    items.flatMap((item): [Wanted, HashedContent][] => {
      const one = byHash.get(compoundKey(item.sessionId, item.hash));
      return one ? [[one, item]] : [];
    }),
  );
}

export async function replaceContentChunk(tx: Db, { sessionId, id, items }: ContentChunk): Promise<void> {
  await tx.delete(contentChunks).where(and(eq(contentChunks.sessionId, sessionId), eq(contentChunks.id, id)));
  await insertContentChunks(tx, items);
}
