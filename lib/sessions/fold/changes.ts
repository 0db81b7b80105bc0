import { type MessageUsage, messageUsagesOf, type UsagePlace } from '@/lib/costs/ledger/message-usage';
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
export interface SessionChanges {
  id: string;
  state: SessionState;
  /** The session was folded from its first event, so everything that was derived before must be replaced. */
  refolded: boolean;
  /** The events to store. */
  events: PlacedEvent[];
  /** The events to take tool calls from, with their message ids made unique. */
  callEvents: PlacedEvent[];
  runs: Run[];
  waits: FinishedWait[];
  usages: MessageUsage[];
  reports: ReportRow[];
}

function placeIn(state: SessionState, segment: number | null): UsagePlace {
  const run = currentRun(state);
  return { segment, run: numberOf(run), isRegionalRun: run !== undefined && state.meter.isRegional === true };
}

export function changesOf(
  id: string,
  start: SessionState,
  { timelineEnd, toFold, toStore }: Extension,
): SessionChanges {
  const runs: Run[] = [];
  const waits: FinishedWait[] = [];
  const usages: MessageUsage[] = [];
  const identified: PlacedEvent[] = [];
  const reports: ReportRow[] = [];
  let state = start;

  for (const original of toFold) {
    const [messageIds, event] = withUniqueMessageId(state.messageIds, original);
    identified.push(event);
    const step = fold(messageIds === state.messageIds ? state : { ...state, messageIds }, event);
    state = step.state;
    if (step.finishedRun) runs.push(step.finishedRun);
    if (step.finishedWait) waits.push(step.finishedWait);
    if (step.report) reports.push({ sessionId: id, key: event.key, seq: event.seq, report: step.report });
    const segment = capabilitiesOfEvent(event).hasResults ? state.meter.segment : null;
    usages.push(...messageUsagesOf(id, event, placeIn(state, segment), step.resent));
  }
  // An event that another source has added to is not folded again, but its token counts may be higher.
  const folded = new Set(toFold);
  for (const event of toStore) if (!folded.has(event)) usages.push(...messageUsagesOf(id, event, placeIn(state, null)));
  if (state.run) runs.push(state.isTakenOver ? { ...state.run, outcome: finalStatus(state.work).status } : state.run);

  return {
    id,
    state: { ...state, timelineEnd },
    refolded: start.timelineEnd.seq === 0,
    events: toStore,
    runs,
    waits,
    callEvents: state.messageIds.hasUntrusted ? identified : toStore,
    usages,
    reports,
  };
}
