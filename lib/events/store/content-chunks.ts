import { and, eq, type SQL } from 'drizzle-orm';
import { insertRows } from '@/db/bulk';
import { CHUNK_ITEMS, hashOf, packText, unpack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { contentChunks, type eventContents } from '@/db/schema/events';
import { compoundKey, groupBy } from '@/lib/base/collections';
import { HOUR } from '@/lib/base/time';
import type { Content } from '@/lib/wire/event';

export type ContentRow = typeof eventContents.$inferSelect;

type Chunk = typeof contentChunks.$inferSelect;

/** A chunk ends once its JSON is this long. */
const CHUNK_CHARACTERS = 2 ** 17;

/** Retention deletes a chunk whole, so a chunk holds only what one session received within one hour. */
export const bySessionAndHour = <Row extends { sessionId: string; storedAt: number }>(rows: Row[]): Row[][] => [
  ...groupBy(rows, ({ sessionId, storedAt }) => compoundKey(sessionId, Math.floor(storedAt / HOUR))).values(),
];

function split(rows: ContentRow[]): { rows: ContentRow[]; items: string[] }[] {
  const parts: { rows: ContentRow[]; items: string[]; length: number }[] = [];
  for (const row of rows) {
    let part = parts.at(-1);
    if (!part || part.length >= CHUNK_CHARACTERS || part.rows.length >= CHUNK_ITEMS) {
      part = { rows: [], items: [], length: 0 };
      parts.push(part);
    }
    const item = JSON.stringify([row.key, row.content]);
    part.rows.push(row);
    part.items.push(item);
    part.length += item.length;
  }
  return parts;
}

export async function insertContentChunks(tx: Db, all: ContentRow[]): Promise<void> {
  const chunks = bySessionAndHour(all)
    .flatMap(split)
    .map(async ({ rows, items }) => ({
      sessionId: rows[0]?.sessionId,
      storedAt: Math.max(...rows.map(({ storedAt }) => storedAt)),
      hashes: rows.map(({ key }) => hashOf(key)),
      contents: await packText(`[${items.join()}]`),
    }));
  await insertRows(tx, contentChunks, await Promise.all(chunks));
}

export interface ContentChunk extends Pick<Chunk, 'sessionId' | 'id'> {
  rows: ContentRow[];
}

export async function loadContentChunks(db: Db, where: SQL | undefined): Promise<ContentChunk[]> {
  const { sessionId, id, storedAt, contents } = contentChunks;
  const chunks = await db.select({ sessionId, id, storedAt, contents }).from(contentChunks).where(where);
  return Promise.all(
    chunks.map(async ({ sessionId, id, storedAt, contents }) => {
      const items = await unpack<[string, Content][]>(contents);
      return { sessionId, id, rows: items.map(([key, content]) => ({ sessionId, key, content, storedAt })) };
    }),
  );
}

export async function replaceContentChunk(tx: Db, { sessionId, id, rows }: ContentChunk): Promise<void> {
  await tx.delete(contentChunks).where(and(eq(contentChunks.sessionId, sessionId), eq(contentChunks.id, id)));
  await insertContentChunks(tx, rows);
}
