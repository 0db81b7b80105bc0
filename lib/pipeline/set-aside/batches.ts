// An agent sends a failed batch again and again, and sends nothing after it. So the server takes such a batch, stores
// what it can, and sets the rest aside.
import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { isCausedByData } from '@/db/failure';
import { sources } from '@/db/schema/hosts';
import { groupBy } from '@/lib/base/collections';
import type { ServerTime } from '@/lib/hosts/presence';
import type { Part } from '@/lib/wire/batch';
import { halve, unfinished } from '@/lib/wire/parts';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import { reasonOf } from '../failure-reason';
import { type Ingested, ingest, receiptsFor } from '../ingest/ingest';
import type { CheckedBatch } from '../ingest/validate';
import { type FailedPart, setAsideParts } from './store';

function splitBySession(part: Part): Part[] {
  const groups = [...groupBy(part.events, ({ sessionId }) => sessionId).values()];
  if (groups.length < 2) return [part];
  return groups.map((events) => ({
    source: events.at(-1) === part.events.at(-1) ? part.source : unfinished(part.source),
    events,
  }));
}

/** A part with no events can still fail, because it makes its source's session be evaluated. */
async function sessionOf(db: Db, { source, events }: Part): Promise<string> {
  if (events[0]) return events[0].sessionId;
  const [stored] = await db.select({ id: sources.lastSessionId }).from(sources).where(eq(sources.id, source.id));
  return stored?.id ?? placeholderSessionId(source.id);
}

/** Stores as much of a failed batch as it can, by trying smaller and smaller pieces. */
async function salvage(db: Db, batch: CheckedBatch, error: unknown, time: ServerTime): Promise<Ingested> {
  // If the batch fails even without its parts, the fault is not in its events, and nothing is set aside.
  const { sessionIds } = await ingest(db, [{ ...batch, parts: [] }], time);
  const failed: FailedPart[] = [];
  const keptParts: Part[] = [];

  /** Returns the reason if the parts could not be stored. */
  async function tryToStore(parts: Part[]): Promise<string | undefined> {
    try {
      sessionIds.push(...(await ingest(db, [{ ...batch, parts, rejected: [], failedParts: [] }], time)).sessionIds);
      keptParts.push(...parts);
      return undefined;
    } catch (error) {
      if (isCausedByData(error)) return reasonOf(error);
      throw error;
    }
  }

  async function narrowDown(parts: Part[], reason: string): Promise<void> {
    const failures: [Part[], string][] = [];
    const halves = halve(parts) ?? [];
    for (const half of halves) {
      const found = await tryToStore(half);
      if (found) failures.push([half, found]);
    }
    // If both halves of one session's events fail, the session is probably at fault, and smaller pieces would fail too.
    if (parts.length === 1 && failures.length === halves.length)
      for (const part of parts) failed.push({ sessionId: await sessionOf(db, part), part, reason });
    else for (const failure of failures) await narrowDown(...failure);
  }

  await narrowDown(batch.parts.flatMap(splitBySession), reasonOf(error));
  await setAsideParts(db, batch, failed, time.now);
  const salvaged = { ...batch, parts: keptParts, failedParts: [...batch.failedParts, ...failed] };
  return { receipts: await receiptsFor(db, [salvaged]), sessionIds };
}

/** A group of batches is not salvaged, because its caller tries each of them alone. */
export async function ingestOrSetAside(db: Db, batches: CheckedBatch[], time: ServerTime): Promise<Ingested> {
  try {
    return await ingest(db, batches, time);
  } catch (error) {
    const [batch, ...others] = batches;
    if (!batch || others.length > 0 || !isCausedByData(error)) throw error;
    return salvage(db, batch, error, time);
  }
}
