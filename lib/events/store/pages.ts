// Reads one session's events in order, for the transcript and the timeline.
import { CHUNK_ITEMS } from '@/db/chunks';
import type { Db } from '@/db/database';
import { groupBy } from '@/lib/base/collections';
import type { Content } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';
import type { PlacedEvent } from '../event';
import { loadContents } from './contents';
import { loadEventSpan, type Scan, scanOutline } from './events';
import type { OutlineEntry } from './outline';
import { loadToolCalls } from './tool-calls';

interface EventFilter {
  sessionId: string;
  /** Keeps only this tool's calls and results. */
  tool?: string;
}

/** These kinds feed status and cost, and hold nothing to read. */
const UNLISTED = new Set<Meta['kind']>(['progress', 'usage', 'saved_total', 'process_end']);

/** These kinds do not show that the session was at work, so they neither begin nor end a pause. */
const INCIDENTAL = new Set<Meta['kind']>([
  'saved_total',
  'title',
  'unknown',
  'hook',
  'control',
  'wait',
  'wait_end',
  'process_end',
]);

/** Returns the sequence numbers of the first `count` listed events of a scan. */
async function listedSeqs(db: Db, { sessionId, tool }: EventFilter, scan: Scan, count: number): Promise<number[]> {
  const calls =
    tool === undefined ? undefined : (await loadToolCalls(db, sessionId)).filter(({ name }) => name === tool);
  const keys = calls && new Set(calls.flatMap(({ callKey, resultKey }) => [callKey, resultKey]));
  const seqs: number[] = [];
  for await (const entries of scanOutline(db, sessionId, keys ? scan : { ...scan, step: count + CHUNK_ITEMS })) {
    for (const { key, kind, seq } of entries) if (!UNLISTED.has(kind) && (!keys || keys.has(key))) seqs.push(seq);
    if (seqs.length >= count) break;
  }
  return seqs.slice(0, count);
}

/** Loads up to `limit` listed events that follow the sequence number `after`, each with its content. */
export async function loadEventPage(
  db: Db,
  filter: EventFilter,
  after: number,
  limit: number,
): Promise<{ event: PlacedEvent; content?: Content }[]> {
  const { sessionId } = filter;
  const seqs = await listedSeqs(db, filter, { after }, limit);
  const page: PlacedEvent[] = [];
  // One tool's events can lie far apart, and what is between them is not read.
  for (const near of groupBy(seqs, (seq) => Math.floor((seq - after) / (2 * CHUNK_ITEMS))).values()) {
    const span = await loadEventSpan(db, { sessionId, first: Math.min(...near), last: Math.max(...near) });
    page.push(...span.filter(({ seq }) => near.includes(seq)));
  }
  const contentOf = await loadContents(
    db,
    page.map(({ key }) => ({ sessionId, key })),
  );
  return page.map((event) => ({ event, content: contentOf(sessionId, event.key) }));
}

/** Returns the sequence number that lies `count` listed events before `upTo`, or 0 if there are too few. */
export async function seqBefore(db: Db, filter: EventFilter, upTo: number, count: number): Promise<number> {
  return (await listedSeqs(db, filter, { upTo, isBackward: true }, count + 1))[count] ?? 0;
}

export interface Pause extends OutlineEntry {
  previous?: OutlineEntry;
  nextAt?: number;
}

/** Loads the events that begin or end a wait, each with its neighbours. */
export async function loadPauses(db: Db, sessionId: string): Promise<Pause[]> {
  const pauses: Pause[] = [];
  let previous: OutlineEntry | undefined;
  for await (const entries of scanOutline(db, sessionId)) {
    for (const entry of entries.filter(({ kind }) => !INCIDENTAL.has(kind))) {
      const last = pauses.at(-1);
      if (last) last.nextAt ??= entry.at;
      if (entry.pauses) pauses.push({ ...entry, previous });
      previous = entry;
    }
  }
  return pauses;
}
