import { type Sliced, YIELD_EVERY } from '@/lib/base/slices';
import {
  type MessageUsage,
  mergeMessageUsage,
  messageUsagesOf,
  type UsagePlace,
} from '@/lib/costs/ledger/message-usage';
import type { ReportRow } from '@/lib/costs/store/reports';
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { PlacedEvent } from '@/lib/events/event';
import type { Extension } from '@/lib/events/extend';
import { finalStatus } from '../status/derive';
import { fold } from './fold';
import { withUniqueMessageId } from './message-ids';
import type { Run } from './run';
import { currentRun, numberOf, type SessionState } from './state';
import type { FinishedWait } from './waits';

/** Everything that one batch changes in one session. */
export interface SessionChanges extends Pick<Extension, 'changed' | 'tail' | 'lastStoredSeq'> {
  id: string;
  state: SessionState;
  /** Set if stored events were folded again. What was derived from the events after the state `start` is replaced. */
  refold?: { start: SessionState; events: PlacedEvent[] };
  /** The session was folded from its first event. */
  isWhole: boolean;
  checkpoints: SessionState[];
  /** The events to take tool calls from, with their message ids made unique. */
  callEvents: PlacedEvent[];
  runs: Run[];
  waits: FinishedWait[];
  /** This has each message once. */
  usages: MessageUsage[];
  reports: ReportRow[];
}

function placeIn(state: SessionState, segment: number | null): UsagePlace {
  const run = currentRun(state);
  return { segment, run: numberOf(run), isRegionalRun: run !== undefined && state.meter.isRegional === true };
}

function mergeInto(byId: Map<string, MessageUsage>, usages: MessageUsage[]): void {
  for (const usage of usages) {
    const first = byId.get(usage.id);
    byId.set(usage.id, first ? mergeMessageUsage(first, usage) : usage);
  }
}

export function* changesOf(id: string, start: SessionState, extension: Extension): Sliced<SessionChanges> {
  const { timelineEnd, toFold, changed, tail, lastStoredSeq } = extension;
  const checkpoints: SessionState[] = [];
  const runs: Run[] = [];
  const waits: FinishedWait[] = [];
  const usages = new Map<string, MessageUsage>();
  const identified: PlacedEvent[] = [];
  const reports: ReportRow[] = [];
  let state = start;

  for (const original of toFold) {
    const [messageIds, event] = withUniqueMessageId(state.messageIds, original);
    identified.push(event);
    const step = fold(state, event, messageIds);
    state = step.state;
    if (step.finishedRun) runs.push(step.finishedRun);
    if (step.finishedWait) waits.push(step.finishedWait);
    if (step.report) reports.push({ sessionId: id, key: event.key, seq: event.seq, report: step.report });
    const segment = capabilitiesOfEvent(event).hasResults ? state.meter.segment : null;
    mergeInto(usages, messageUsagesOf(id, event, placeIn(state, segment), step.resent));
    const checkpoint = extension.checkpoints[checkpoints.length];
    if (checkpoint?.seq === event.seq) checkpoints.push({ ...state, timelineEnd: checkpoint });
    if (event.seq % YIELD_EVERY === 0) yield;
  }
  // An event that another source has added to is not folded again, but its token counts may be higher.
  for (const event of changed)
    if (event.seq <= start.timelineEnd.seq) mergeInto(usages, messageUsagesOf(id, event, placeIn(state, null)));
  if (state.run) runs.push(state.isTakenOver ? { ...state.run, outcome: finalStatus(state.work).status } : state.run);

  return {
    id,
    state: { ...state, timelineEnd },
    refold: start.timelineEnd.seq < lastStoredSeq ? { start, events: toFold } : undefined,
    isWhole: start.timelineEnd.seq === 0,
    checkpoints,
    changed,
    tail,
    lastStoredSeq,
    runs,
    waits,
    callEvents: state.messageIds.hasUntrusted ? identified : changed,
    usages: [...usages.values()],
    reports,
  };
}
