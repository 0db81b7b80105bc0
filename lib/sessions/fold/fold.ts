import type { AllKeys } from '@/lib/base/all-keys';
import { foldConversation, type Resent, shownResumed } from '@/lib/costs/ledger/context';
import { observe, startRun } from '@/lib/costs/ledger/meter';
import { readResult } from '@/lib/costs/ledger/read-result';
import { type Report, sharesOf } from '@/lib/costs/ledger/shares';
import { capabilitiesAt, capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import { foldHealth } from '@/lib/health/fold';
import { foldTranscriptHealth } from '@/lib/health/fold-transcript';
import type { MetaOf } from '@/lib/wire/meta';
import { finalStatus } from '../status/derive';
import { foldFacts } from './facts';
import { foldRun, newRun, opensRun, type Run, splitRun } from './run';
import { foldSigns } from './signs';
import { currentRun, currentWork, type SessionState } from './state';
import { foldSymptoms } from './symptoms';
import { withTakeOver } from './take-over';
import { foldTranscriptWork } from './transcript-work';
import { foldUnknowns } from './unknowns';
import { type FinishedWait, foldWaits } from './waits';
import { foldWork, NO_WORK, type Work, withLastEvent } from './work';

export interface Step {
  state: SessionState;
  /** A run that this event showed to be over. */
  finishedRun?: Run;
  report?: Report;
  resent?: Resent;
  finishedWait?: FinishedWait;
}

// `fold` copies the state once for each event, and the functions below assign to that copy's fields, because copying is
// slow. The objects in those fields are shared with earlier states, so they must be replaced and never changed.
type Outputs = Omit<Step, 'state'>;

function foldResult(state: SessionState, current: Run, event: SessionEvent, result: MetaOf<'result'>): Outputs {
  const hadResult = current.turns > 0;
  const { meter, shares, restarted, incomplete, holdsEarlierRuns } = readResult(state.meter, result, {
    isFirstResult: result.index === undefined ? !hadResult : result.index === 0,
    mayBeRotated: capabilitiesAt(current.source).mayRotate,
    resumed: hadResult || current.resumed,
  });
  const isNewProcess =
    hadResult && (result.index === undefined ? restarted && state.meter.last !== undefined : result.index === 0);
  const [finishedRun, run] = isNewProcess ? splitRun(current, event) : [undefined, current];
  const { fast = false, usOnly = false } = result.usage ?? {};
  const { segment } = state.meter;
  state.run = run;
  state.meter = meter;
  if (holdsEarlierRuns && run.number === 1 && !hadResult) state.conversation = shownResumed(state.conversation);
  return {
    finishedRun,
    report: { kind: 'result', at: event.at, segment, run: run.number, shares, fast, usOnly, incomplete },
  };
}

function foldStream(state: SessionState, event: SessionEvent): Outputs {
  const { run: earlierRun, work: earlierWork } = state;
  const isNew = !earlierRun || opensRun(earlierRun, earlierWork, event);
  const current = isNew ? newRun(earlierRun, event) : earlierRun;
  state.run = current;
  if (isNew) {
    state.work = NO_WORK;
    state.meter = startRun(state.meter);
    state.symptoms = { ...state.symptoms, streaks: [] };
  }

  const { meta } = event;
  const { finishedRun, report }: Outputs = meta.kind === 'result' ? foldResult(state, current, event, meta) : {};
  if (meta.kind !== 'result') state.meter = observe(state.meter, meta, event.subagent !== undefined);
  const { run, work } = state;
  state.symptoms = foldSymptoms(state.symptoms, event, work.calls);
  state.run = foldRun(run, event, state.symptoms.streaks, work);
  state.work = withLastEvent(foldWork(work, event), event);
  state.health = foldHealth(state.health, event, work.calls, run.number);
  state.isTakenOver &&= meta.kind === 'exit';
  return {
    finishedRun: isNew && earlierRun ? { ...earlierRun, outcome: finalStatus(earlierWork).status } : finishedRun,
    report,
  };
}

function foldTranscript(state: SessionState, event: SessionEvent): Outputs {
  Object.assign(state, withTakeOver(state, event));
  const { meta, at, subagent, positions } = event;
  const { work, sourceId, hasSavedTotal } = state.transcript;
  state.transcript = {
    work: withLastEvent(foldTranscriptWork(work, event, state.facts?.unattended === true), event),
    sourceId: subagent && sourceId ? sourceId : positions[0]?.sourceId,
    hasSavedTotal: hasSavedTotal || meta.kind === 'saved_total',
  };
  if (!currentRun(state)) state.symptoms = foldSymptoms(state.symptoms, event, work.calls);
  if (!state.run) state.health = foldTranscriptHealth(state.health, event, state.facts);
  if (meta.kind !== 'saved_total') return {};
  return {
    report: {
      kind: 'saved',
      at,
      counterId: meta.counterId,
      afterMessageId: state.facts?.lastMessageId,
      precedesStream: state.run === undefined,
      totals: sharesOf(meta.totals),
    },
  };
}

/** Unknown messages, rate limit notices and commands sent to a busy run are not signs of progress. */
function showsProgress({ meta }: SessionEvent, { turnOpen }: Work): boolean {
  if (meta.kind === 'control') return !turnOpen && meta.outcome === 'done';
  return meta.kind !== 'unknown' && meta.kind !== 'rate_limit';
}

/**
 * An unknown row with no session id looks like a stream's, and must not open a run beside a transcript. Older agents also
 * send a workflow's journal, whose rows look like results.
 */
function saysNothingOfWork({ run }: SessionState, event: SessionEvent): boolean {
  const { hasResults } = capabilitiesOfEvent(event);
  if (event.meta.kind === 'wait' || event.meta.kind === 'wait_end') return true;
  return hasResults ? event.meta.kind === 'unknown' && !run : event.meta.kind === 'result';
}

function foldOutput(state: SessionState, event: SessionEvent): Outputs {
  if (state.progressAt === 0 || showsProgress(event, state.work))
    state.progressAt = Math.max(state.progressAt, event.seenAt);
  state.facts = foldFacts(state.facts, event);
  state.signs = foldSigns(state.signs, event);
  state.unknowns = foldUnknowns(state.unknowns, event.meta);
  if (saysNothingOfWork(state, event)) return {};
  const { finishedRun, report } = (capabilitiesOfEvent(event).hasResults ? foldStream : foldTranscript)(state, event);
  const { turnOpen, mayHoldResult } = state.work;
  const [conversation, resent] = foldConversation(state.conversation, event, !turnOpen || mayHoldResult);
  state.conversation = conversation;
  return { finishedRun, report, resent };
}

/** An observer's event describes a session only until the CLI's own output does. */
function foldObservation(state: SessionState, event: SessionEvent): Outputs {
  if (state.progressAt === 0) state.facts = foldFacts(state.facts, event);
  const { transcript } = state;
  if (event.meta.kind === 'process_end')
    state.transcript = { ...transcript, work: { ...transcript.work, hasExited: true } };
  return {};
}

export function fold(before: SessionState, event: SessionEvent, messageIds = before.messageIds): Step {
  const state: AllKeys<SessionState> = {
    version: before.version,
    timelineEnd: before.timelineEnd,
    facts: before.facts,
    progressAt: before.progressAt,
    run: before.run,
    work: before.work,
    transcript: before.transcript,
    isTakenOver: before.isTakenOver,
    meter: before.meter,
    conversation: before.conversation,
    health: before.health,
    symptoms: before.symptoms,
    unknowns: before.unknowns,
    waits: before.waits,
    signs: before.signs,
    messageIds,
  };
  const foldEvent = capabilitiesOfEvent(event).hasConversation ? foldOutput : foldObservation;
  const { finishedRun, report, resent } = foldEvent(state, event);
  const [waits, finishedWait] = foldWaits(before.waits, event, currentWork(before), currentWork(state));
  state.waits = waits;
  return { state, finishedRun, report, resent, finishedWait: waits === before.waits ? undefined : finishedWait };
}
