// Puts a session's events in order when they come from several sources.
import { byText, groupBy } from '@/lib/base/collections';
import { type Sliced, YIELD_EVERY } from '@/lib/base/slices';
import { capabilitiesAt, capabilitiesOfEvent } from './capabilities';
import type { SessionEvent, SourcePosition } from './event';

type Sequence = SessionEvent[];

const opensRun = ({ meta }: SessionEvent): number => Number(meta.kind === 'init' || meta.kind === 'launch');

function byTime(a: SessionEvent, b: SessionEvent): number {
  return a.at - b.at || a.seenAt - b.seenAt || opensRun(b) - opensRun(a) || byText(a.key, b.key);
}

const firstPosition = ({ positions }: SessionEvent): number => positions[0]?.position ?? 0;

const byTimeThenPosition = (a: SessionEvent, b: SessionEvent): number =>
  a.at - b.at || firstPosition(a) - firstPosition(b) || byTime(a, b);

/** Returns one sequence for each source, in that source's own order. */
function* sequencesOf(events: SessionEvent[], { isAuthoritative }: { isAuthoritative: boolean }): Sliced<Sequence[]> {
  const entries: { event: SessionEvent; place: SourcePosition }[] = [];
  for (const event of events)
    for (const place of event.positions)
      if (capabilitiesAt(place).isAuthoritative === isAuthoritative) entries.push({ event, place });
  yield;
  return [...groupBy(entries, ({ place }) => place.sourceId)]
    .sort(([a], [b]) => byText(a, b))
    .map(([, own]) => own.sort((a, b) => a.place.position - b.place.position).map(({ event }) => event));
}

interface Cursor {
  sequence: Sequence;
  at: number;
  moved: boolean;
}

const headOf = ({ sequence, at }: Cursor): SessionEvent => sequence[at] as SessionEvent;

/** Returns true if the cursor's next event waits for sequences that wait for each other. */
function isDeadlocked(start: Cursor, holders: Map<SessionEvent, Cursor[]>): boolean {
  // A cursor counts as deadlocked while it is being looked at, so that a way back to it is found.
  const found = new Map<Cursor, boolean>();
  function visit(cursor: Cursor): boolean {
    if (!found.has(cursor)) {
      const awaited = holders.get(headOf(cursor))?.filter((holder) => headOf(holder) !== headOf(cursor)) ?? [];
      found.set(cursor, true).set(cursor, awaited.some(visit));
    }
    return found.get(cursor) === true;
  }
  return visit(start);
}

/**
 * Merges sequences that may share events into one that keeps the order of each. Where they contradict each other, the
 * first sequence wins. With `keepRuns`, a sequence is followed for as long as it can be, whatever the times say.
 */
function* mergeSequences(all: Sequence[], { keepRuns }: { keepRuns: boolean }): Sliced<Sequence> {
  const sequences = all.filter(({ length }) => length > 0);
  if (sequences.length <= 1) return sequences[0] ?? [];
  let cursors = sequences.map((sequence): Cursor => ({ sequence, at: 0, moved: false }));
  const holders = new Map<SessionEvent, Cursor[]>();
  for (const cursor of cursors) {
    for (const event of cursor.sequence) holders.set(event, [...(holders.get(event) ?? []), cursor]);
    yield;
  }
  /** An event is blocked while any sequence still has an event before it. */
  const isFree = (event: SessionEvent): boolean => holders.get(event)?.every((own) => headOf(own) === event) ?? true;

  const merged = new Set<SessionEvent>();
  for (let first = cursors[0]; first; first = cursors[0]) {
    const free = cursors.filter((cursor) => isFree(headOf(cursor)));
    // Without this, the later events of every other sequence would come before a contradiction.
    if (free[0] !== first && isDeadlocked(first, holders)) free.push(first);
    const following = keepRuns ? free.filter((cursor) => cursor.moved) : [];
    const next = (following.length > 0 ? following : free).map(headOf).sort(byTime)[0] ?? headOf(first);
    if (merged.add(next).size % YIELD_EVERY === 0) yield;
    for (const cursor of cursors) {
      cursor.moved = headOf(cursor) === next;
      while (merged.has(headOf(cursor))) cursor.at++;
    }
    cursors = cursors.filter(({ sequence, at }) => at < sequence.length);
  }
  return [...merged];
}

/** Orders events by their position within a source, and by time only where no source relates them. */
export function* inOrder(all: SessionEvent[]): Sliced<SessionEvent[]> {
  const events = all.filter((event) => capabilitiesOfEvent(event).hasConversation);
  const observed = all.filter((event) => !capabilitiesOfEvent(event).hasConversation).sort(byTimeThenPosition);
  const streams = yield* sequencesOf(events, { isAuthoritative: true });
  const transcripts = yield* sequencesOf(events, { isAuthoritative: false });
  const authoritative = yield* mergeSequences(streams, { keepRuns: true });
  const conversation = yield* mergeSequences([authoritative, ...transcripts], { keepRuns: false });
  return yield* mergeSequences([conversation, observed], { keepRuns: false });
}
