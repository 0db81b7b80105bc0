// Converts a batch to the server's types. A host's clock may be wrong, so its times are treated as ages.

import type { AllKeys } from '@/lib/base/all-keys';
import { mergeBy } from '@/lib/base/collections';
import { MINUTE } from '@/lib/base/time';
import { isObserver, isOneCommand, sourceKindOf } from '@/lib/events/capabilities';
import type { ReceivedEvent, SessionEvent, SourcePosition } from '@/lib/events/event';
import type { SourceRow } from '@/lib/hosts/sources';
import type { ReportedExecution } from '@/lib/jobs/store/executions';
import type { Batch, Part } from '@/lib/wire/batch';
import type { Meta } from '@/lib/wire/meta';
import { placeholderSessionId } from '@/lib/wire/placeholder';

type OnServerClock = (hostTime: number) => number;

/** An observer lasts for one wait, so its end says nothing of the command's. */
const executionOf = ({ source }: Pick<Part, 'source'>): Part['source']['execution'] =>
  isObserver(source) ? undefined : source.execution;

function sourceOf(
  { source, events }: Part,
  origin: Pick<SourceRow, 'hostId' | 'personId'>,
  now: number,
  onServerClock: OnServerClock,
): SourceRow {
  const last = events.findLast((event) => event.sessionId !== placeholderSessionId(source.id));
  const execution = executionOf({ source });
  return {
    id: source.id,
    ...origin,
    kind: source.kind,
    history: source.history,
    takesInput: source.takesInput ?? false,
    controlHash: source.controlHash ?? null,
    pid: source.pid ?? null,
    user: source.user ?? null,
    ciUrl: source.ciUrl ?? null,
    // Older agents report no execution, but all that their `run` starts is one.
    executionId: execution?.id ?? (isOneCommand(source) ? source.id : null),
    job: execution?.job ?? null,
    exitCode: execution?.exitCode ?? null,
    exitSignal: execution?.signal ?? null,
    stoppedBy: execution?.stoppedBy ?? null,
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
    personId: a.personId ?? b.personId,
    pid: a.pid ?? b.pid,
    exitCode: a.exitCode ?? b.exitCode,
    exitSignal: a.exitSignal ?? b.exitSignal,
    stoppedBy: a.stoppedBy ?? b.stoppedBy,
    currentAt: Math.max(a.currentAt ?? 0, b.currentAt ?? 0) || null,
    ended: a.ended || b.ended,
    skippedLines: Math.max(a.skippedLines, b.skippedLines),
    droppedEvents: Math.max(a.droppedEvents, b.droppedEvents),
  };
}

/** A smaller difference between the clocks may be only the time that the request took. */
const TOLERATED_SKEW_MS = MINUTE;

/** A wake-up is a deadline, so it must be on the server's clock. */
function withSkew(meta: Meta, skewMs: number): Meta {
  if (meta.kind !== 'user' || Math.abs(skewMs) < TOLERATED_SKEW_MS) return meta;
  return {
    ...meta,
    results: meta.results.map((result) => (result.wakesAt ? { ...result, wakesAt: result.wakesAt + skewMs } : result)),
  };
}

function receivedEventsOf(
  { source, events }: Part,
  hasSourceEnded: boolean,
  onServerClock: OnServerClock,
  skewMs: number,
): ReceivedEvent[] {
  return events.map(
    ({ sessionId, position, readAt, content, key, origin, at, clock, meta, subagent, context, withheld }) => {
      const via = sourceKindOf(source.kind, origin);
      const positions: SourcePosition[] = [{ sourceId: source.id, position, via }];
      const history = source.history || at < (source.historyBefore ?? 0) || undefined;
      const seenAt = onServerClock(readAt);
      const event: AllKeys<SessionEvent> = {
        key,
        origin,
        at,
        clock,
        meta: withSkew(meta, skewMs),
        subagent,
        context,
        withheld,
        seenAt,
        positions,
        history,
      };
      return { sessionId, sourceId: source.id, hasSourceEnded, content, event };
    },
  );
}

function reportedExecutionOf(part: Part, onServerClock: OnServerClock): ReportedExecution[] {
  const execution = executionOf(part);
  if (!execution?.job) return [];
  const { id, job, project, startedAt } = execution;
  return [{ id, job, project, startedAt: onServerClock(startedAt), sourceId: part.source.id }];
}

interface Unpacked {
  sources: SourceRow[];
  received: ReceivedEvent[];
  executions: ReportedExecution[];
}

export function unpack(batches: (Batch & { personId?: string | null })[], now: number): Unpacked {
  // A file comes in several parts, of which only the last says that it has ended.
  const ended = new Set(batches.flatMap(({ parts }) => parts.flatMap(({ source }) => (source.ended ? source.id : []))));
  const parts = batches.flatMap(({ sentAt, host, parts, personId = null }) => {
    const onServerClock: OnServerClock = (hostTime) => Math.max(1, now - Math.max(0, sentAt - hostTime));
    return parts.map((part) => ({
      source: sourceOf(part, { hostId: host.id, personId }, now, onServerClock),
      received: receivedEventsOf(part, ended.has(part.source.id), onServerClock, now - sentAt),
      executions: reportedExecutionOf(part, onServerClock),
    }));
  });
  return {
    sources: mergeBy(
      parts.map(({ source }) => source),
      ({ id }) => id,
      mergeSources,
    ),
    received: parts.flatMap(({ received }) => received),
    executions: parts.flatMap(({ executions }) => executions),
  };
}
