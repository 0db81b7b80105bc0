import { hasKeyIn } from '@/db/bulk';
import { holdsAnyOf } from '@/db/chunks';
import type { Db } from '@/db/database';
import { eventChunks, events } from '@/db/schema/events';
import { compoundKey } from '@/lib/base/collections';
import type { Meta, MetaOf } from '@/lib/wire/meta';
import type { EventKey } from '../event';
import { loadEventRows } from './event-rows';

/** Loads `init` events without inflating their chunks. The function that it returns gives nothing for any other event. */
export async function loadInits(db: Db, keys: EventKey[]): Promise<(key: EventKey) => MetaOf<'init'> | undefined> {
  if (keys.length === 0) return () => undefined;
  const distinct = [...new Map(keys.map((key) => [compoundKey(key.sessionId, key.key), key])).values()];
  const rows = await loadEventRows(db, hasKeyIn(events, distinct));
  const { sessionId, inits } = eventChunks;
  const chunks = await db.select({ sessionId, inits }).from(eventChunks).where(holdsAnyOf(eventChunks, distinct));

  const metas = new Map<string, Meta>();
  for (const { sessionId, event } of rows) metas.set(compoundKey(sessionId, event.key), event.meta);
  for (const { sessionId, inits } of chunks)
    for (const { key, meta } of inits ?? []) metas.set(compoundKey(sessionId, key), meta);
  return ({ sessionId, key }) => {
    const meta = metas.get(compoundKey(sessionId, key));
    return meta?.kind === 'init' ? meta : undefined;
  };
}
