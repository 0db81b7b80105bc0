import { eq, sql } from 'drizzle-orm';
import { hasKeyIn, insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { eventContents, searchTexts } from '@/db/schema/events';
import { pipelined } from '@/db/transaction';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import type { Content } from '@/lib/wire/event';
import type { EventKey, ReceivedEvent } from '../event';
import { mergeContent } from '../merge';
import { storeSearchTexts } from './search-index';

declare module '@/db/json' {
  interface JsonTypes {
    content: Content;
  }
}

type Row = typeof eventContents.$inferSelect;
type IsKnown = (sessionId: string, key: string) => boolean;

/** Looks up what was loaded for one event. */
type Lookup<Value> = (sessionId: string | null, key: string | null | undefined) => Value | undefined;

const keyOf = ({ sessionId, key }: EventKey): string => compoundKey(sessionId, key);

async function loadRows(db: Db, keys: EventKey[]): Promise<Row[]> {
  return keys.length === 0 ? [] : db.select().from(eventContents).where(hasKeyIn(eventContents, keys));
}

function lookupOf<Value>(entries: (readonly [string, Value])[]): Lookup<Value> {
  const values = new Map(entries);
  return (sessionId, key) => values.get(compoundKey(sessionId ?? '', key ?? ''));
}

export async function loadContents(db: Db, keys: EventKey[]): Promise<Lookup<Content>> {
  return lookupOf((await loadRows(db, keys)).map((row) => [keyOf(row), row.content] as const));
}

/** Loads only the first `length` characters of each event's text, since a list needs no more of a long prompt. */
export async function loadTextStarts(db: Db, keys: EventKey[], length: number): Promise<Lookup<string | null>> {
  if (keys.length === 0) return lookupOf([]);
  const { sessionId, key, content } = eventContents;
  const rows = await db
    .select({ sessionId, key, text: sql<string | null>`left(${content} ->> 'text', ${length})` })
    .from(eventContents)
    .where(hasKeyIn(eventContents, keys));
  return lookupOf(rows.map((row) => [keyOf(row), row.text] as const));
}

async function mergeRows(tx: Db, incoming: Row[], isKnown: IsKnown): Promise<string[]> {
  const knownKeys = incoming.flatMap(({ sessionId, key }) => (isKnown(sessionId, key) ? { sessionId, key } : []));
  const stored = await loadRows(tx, knownKeys);
  const before = new Map(stored.map((row) => [keyOf(row), row.content]));
  const merged = mergeBy([...stored, ...incoming], keyOf, (a, b) => ({
    ...a,
    content: mergeContent(a.content, b.content),
  }));
  const changed = merged.filter((row) => !before.has(keyOf(row)) || !isSameData(before.get(keyOf(row)), row.content));
  await insertRows(
    tx,
    eventContents,
    changed,
    stored.length === 0 ? undefined : { on: ['sessionId', 'key'], merge: { content: replace } },
  );
  return changed.filter((row) => isKnown(row.sessionId, row.key)).map((row) => row.sessionId);
}

/** Stores content and indexes it for search. Returns the sessions in which an event that was already stored gained some. */
export async function storeContent(
  tx: Db,
  received: ReceivedEvent[],
  isKnown: IsKnown,
  now: number,
): Promise<string[]> {
  const rows = received.flatMap(({ sessionId, event, content }) =>
    content ? { sessionId, key: event.key, content, storedAt: now } : [],
  );
  const [filledIn] = await pipelined(mergeRows(tx, rows, isKnown), storeSearchTexts(tx, received, now));
  return filledIn;
}

/** Deletes all of a session's content, and keeps its events. */
export async function deleteContent(tx: Db, sessionId: string): Promise<void> {
  for (const table of [eventContents, searchTexts]) await tx.delete(table).where(eq(table.sessionId, sessionId));
}
