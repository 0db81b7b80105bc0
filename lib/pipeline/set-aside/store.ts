import { createHash } from 'node:crypto';
import { and, countDistinct, eq, inArray, lte } from 'drizzle-orm';
import { insertRows, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { type SetAsideStep, setAside } from '@/db/schema/set-aside';
import { deletePending } from '@/lib/events/store';
import type { HostContact } from '@/lib/hosts/store';
import { purgedAmong } from '@/lib/retention/purge';
import type { Batch, Part } from '@/lib/wire/batch';
import type { Content } from '@/lib/wire/event';

/** A batch is kept with its token's id and person, so that a private session is still private when it is stored later. */
type SentBatch = Batch & HostContact;

/** Events of one session and one source that could not be stored. */
export interface FailedPart {
  sessionId: string;
  part: Part;
  reason: string;
}

/** Keeps the events whole, once each however often they are sent. */
export async function setAsideParts(
  db: Db,
  { version, sentAt, host, token }: SentBatch,
  failed: FailedPart[],
  now: number,
): Promise<void> {
  const purged = await purgedAmong(
    db,
    failed.map(({ sessionId }) => sessionId),
  );
  const rows = failed.map(({ sessionId, reason, part: { source, events } }) => {
    const contents = events.map(({ content }) => content);
    const parts = [{ source, events: events.map((event) => ({ ...event, content: undefined })) }];
    return {
      sessionId,
      key: createHash('sha256')
        .update(JSON.stringify([source.id, source.ended, events.map(({ key }) => key), contents]))
        .digest('base64url'),
      step: 'ingest' as const,
      reason,
      at: now,
      triedAt: now,
      host: host.name,
      sourceId: source.id,
      eventCount: events.length,
      batch: JSON.stringify({ version, sentAt, host, token, parts } satisfies SentBatch),
      contents: purged.has(sessionId) ? null : JSON.stringify(contents),
    };
  });
  await insertRows(db, setAside, rows, { on: ['sessionId', 'key'] });
}

export const hasKey = (sessionId: string, key: string): ReturnType<typeof and> =>
  and(eq(setAside.sessionId, sessionId), eq(setAside.key, key));

/** Removes events that were set aside, and returns them as the batch that they came in. A rollback puts them back. */
export async function takeBatch(
  tx: Db,
  sessionId: string,
  key: string,
): Promise<{ batch: SentBatch; receivedAt: number } | undefined> {
  const [row] = await tx.delete(setAside).where(hasKey(sessionId, key)).returning();
  if (!row?.batch) return undefined;
  const batch = JSON.parse(row.batch) as SentBatch;
  const contents = JSON.parse(row.contents ?? '[]') as (Content | null)[];
  const parts = batch.parts.map(({ source, events }) => ({
    source,
    events: events.map((event, index) => ({ ...event, content: contents[index] ?? undefined })),
  }));
  return { batch: { ...batch, parts }, receivedAt: row.at };
}

/** Makes a loop leave the session out until it is tried again. */
export function setAsideSession(
  db: Db,
  sessionId: string,
  step: SetAsideStep,
  reason: string,
  now: number,
): Promise<void> {
  return insertRows(db, setAside, [{ sessionId, key: step, step, reason, at: now, triedAt: now }], {
    on: ['sessionId', 'key'],
    merge: { reason: replace, triedAt: replace },
  });
}

export async function countSetAside(db: Db): Promise<number> {
  const [row] = await db.select({ count: countDistinct(setAside.sessionId) }).from(setAside);
  return row?.count ?? 0;
}

/** Returns a session with work that has not been tried since `cutOff`. */
export async function findUntriedSince(db: Db, cutOff: number): Promise<string | undefined> {
  const [row] = await db
    .select({ id: setAside.sessionId })
    .from(setAside)
    .where(lte(setAside.triedAt, cutOff))
    .limit(1);
  return row?.id;
}

/** Deletes the session's events that were set aside, for good. Returns false if there are none. */
export function discardSetAside(db: Db, sessionId: string): Promise<boolean> {
  return db.transaction(async (tx) => {
    await tx.select({ id: sessions.id }).from(sessions).where(eq(sessions.id, sessionId)).for('no key update');
    const discarded = await tx
      .delete(setAside)
      .where(and(eq(setAside.sessionId, sessionId), inArray(setAside.step, ['ingest', 'refold'])))
      .returning({ step: setAside.step });
    if (discarded.some(({ step }) => step === 'refold')) {
      await deletePending(tx, sessionId);
      await tx.update(sessions).set({ refoldAt: null }).where(eq(sessions.id, sessionId));
    }
    return discarded.length > 0;
  });
}
