// Deletes a session's events for good. Their hashes stay, so that a file that is sent again counts nothing twice.
import { and, eq, isNull } from 'drizzle-orm';
import { hashOf, holdsAnyOf } from '@/db/chunks';
import type { Db } from '@/db/database';
import { eventChunks } from '@/db/schema/events';
import { toolCallChunks } from '@/db/schema/tool-calls';
import { deleteContent } from './write-contents';

/** The session must be locked, and compacted. */
export async function dropEvents(tx: Db, sessionId: string): Promise<void> {
  await deleteContent(tx, sessionId);
  await tx.delete(toolCallChunks).where(eq(toolCallChunks.sessionId, sessionId));
  await tx
    .update(eventChunks)
    .set({ outline: null, records: null, retries: null, lastRetryAt: null, inits: null })
    .where(eq(eventChunks.sessionId, sessionId));
}

/** Returns those of a session's keys whose events were dropped. */
export async function droppedAmong(db: Db, sessionId: string, keys: string[]): Promise<Set<string>> {
  const chunks = await db
    .select({ hashes: eventChunks.hashes })
    .from(eventChunks)
    .where(
      and(
        holdsAnyOf(
          eventChunks,
          keys.map((key) => ({ sessionId, key })),
        ),
        isNull(eventChunks.records),
      ),
    );
  const dropped = new Set(chunks.flatMap(({ hashes }) => hashes));
  return new Set(keys.filter((key) => dropped.has(hashOf(key))));
}
