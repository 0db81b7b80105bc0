// Restates a batch in the server's terms. A host's clock may be wrong, so its times are read as ages.

import type { Whole } from '@/lib/base/all-keys';
import { mergeBy } from '@/lib/base/collections';
import type { SessionEvent, Sighting } from '@/lib/events/event';
import type { SourceRow } from '@/lib/hosts/sources';
import type { Batch, Part } from '@/lib/wire/batch';
import type { Content } from '@/lib/wire/event';
import { placeholderSessionId } from '@/lib/wire/placeholder';

export interface Copy {
  sessionId: string;
  sourceId: string;
  event: SessionEvent;
  content?: Content;
}

type OnServerClock = (hostTime: number) => number;

function sourceOf({ source, events }: Part, hostId: string, now: number, onServerClock: OnServerClock): SourceRow {
  const last = events.findLast((event) => event.sessionId !== placeholderSessionId(source.id));
  return {
    id: source.id,
    hostId,
    kind: source.kind,
    history: source.history,
    takesInput: source.takesInput ?? false,
    controlHash: source.controlHash ?? null,
    user: source.user ?? null,
    ciUrl: source.ciUrl ?? null,
    labels: source.labels ?? {},
    heardAt: now,
    currentAt: source.currentAt === undefined ? null : onServerClock(source.currentAt),
    ended: source.ended,
    skippedLines: source.skippedLines,
    droppedEvents: source.droppedEvents ?? 0,
    lastPosition: last?.position ?? -1,
    lastSessionId: last?.sessionId ?? null,
  };
}

function mergeSources(a: SourceRow, b: SourceRow): SourceRow {
  return {
    ...(b.lastPosition > a.lastPosition ? b : a),
    history: a.history && b.history,
    currentAt: Math.max(a.currentAt ?? 0, b.currentAt ?? 0) || null,
    ended: a.ended || b.ended,
    skippedLines: Math.max(a.skippedLines, b.skippedLines),
    droppedEvents: Math.max(a.droppedEvents, b.droppedEvents),
  };
}

function copiesOf({ source, events }: Part, onServerClock: OnServerClock): Copy[] {
  const streamVia: Sighting['via'] = source.kind === 'file' ? 'file' : 'process';
  return events.map(
    ({ sessionId, position, readAt, content, key, origin, at, clock, meta, subagent, context, withheld }) => {
      const via = origin === 'transcript' ? 'transcript' : streamVia;
      const sightings: Sighting[] = [{ sourceId: source.id, position, via }];
      const history = source.history || at < (source.historyBefore ?? 0) || undefined;
      const seenAt = onServerClock(readAt);
      const event: Whole<SessionEvent> = {
        key,
        origin,
        at,
        clock,
        meta,
        subagent,
        context,
        withheld,
        seenAt,
        sightings,
        history,
      };
      return { sessionId, sourceId: source.id, content, event };
    },
  );
}

export function unpack(batches: Batch[], now: number): { sources: SourceRow[]; copies: Copy[] } {
  const parts = batches.flatMap(({ sentAt, host, parts }) => {
    const onServerClock: OnServerClock = (hostTime) => Math.max(1, now - Math.max(0, sentAt - hostTime));
    return parts.map((part) => ({
      source: sourceOf(part, host.id, now, onServerClock),
      copies: copiesOf(part, onServerClock),
    }));
  });
  return {
    sources: mergeBy(
      parts.map(({ source }) => source),
      ({ id }) => id,
      mergeSources,
    ),
    copies: parts.flatMap(({ copies }) => copies),
  };
}
