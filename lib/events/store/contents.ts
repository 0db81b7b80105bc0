import { hasKeyIn, insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { eventContents } from '@/db/schema/events';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import type { Content } from '@/lib/wire/event';
import { isSameData, mergeContent } from '../merge';

export interface ContentRow {
  sessionId: string;
  key: string;
  content: Content;
  storedAt: number;
}

const keyOf = (row: ContentRow): string => compoundKey(row.sessionId, row.key);

/** Stores content, filling in what earlier copies lacked. Returns the sessions in which a known event gained some. */
export async function storeContents(
  tx: Db,
  incoming: ContentRow[],
  isKnown: (sessionId: string, key: string) => boolean,
): Promise<string[]> {
  const knownKeys = incoming
    .filter((row) => isKnown(row.sessionId, row.key))
    .map(({ sessionId, key }) => ({ sessionId, key }));
  const stored = (
    knownKeys.length === 0 ? [] : await tx.select().from(eventContents).where(hasKeyIn(eventContents, knownKeys))
  ) as ContentRow[];
  const before = new Map(stored.map((row) => [keyOf(row), row.content]));

  const changed = mergeBy([...stored, ...incoming], keyOf, (a, b) => ({
    ...a,
    content: mergeContent(a.content, b.content),
  })).filter((row) => !before.has(keyOf(row)) || !isSameData(before.get(keyOf(row)), row.content));
  await insertRows(
    tx,
    eventContents,
    changed,
    stored.length === 0 ? undefined : { on: ['sessionId', 'key'], merge: { content: replace } },
  );
  return changed.filter((row) => isKnown(row.sessionId, row.key)).map((row) => row.sessionId);
}
