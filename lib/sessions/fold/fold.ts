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

type Running = SessionState & { run: Run };

function foldResult(state: Running, event: SessionEvent, result: MetaOf<'result'>): Step & { state: Running } {
  const hadResult = state.run.turns > 0;
  const { meter, shares, restarted, incomplete, holdsEarlierRuns } = readResult(state.meter, result, {
    isFirstResult: result.index === undefined ? !hadResult : result.index === 0,
    mayBeRotated: capabilitiesAt(state.run.source).mayRotate,
    resumed: hadResult || state.run.resumed,
  });
  const isNewProcess =
    hadResult && (result.index === undefined ? restarted && state.meter.last !== undefined : result.index === 0);
  const [finishedRun, run] = isNewProcess ? splitRun(state.run, event) : [undefined, state.run];
  const { fast = false, usOnly = false } = result.usage ?? {};
  const { segment } = state.meter;
  const showsResume = holdsEarlierRuns && run.number === 1 && !hadResult;
  return {
    state: { ...state, run, meter, conversation: showsResume ? shownResumed(state.conversation) : state.conversation },
    finishedRun,
    report: { kind: 'result', at: event.at, segment, run: run.number, shares, fast, usOnly, incomplete },
  };
}

function foldStream(before: SessionState, event: SessionEvent): Step {
  const isNew = !before.run || opensRun(before.run, before.work, event);
  const running: Running =
    before.run && !isNew
      ? { ...before, run: before.run }
      : {
          ...before,
          run: newRun(before.run, event),
          work: NO_WORK,
          meter: startRun(before.meter),
          symptoms: { ...before.symptoms, streaks: [] },
        };

  const { meta } = event;
  const { state, finishedRun, report }: Step & { state: Running } =
    meta.kind === 'result'
      ? foldResult(running, event, meta)
      : { state: { ...running, meter: observe(running.meter, meta, event.subagent !== undefined) } };
  const symptoms = foldSymptoms(state.symptoms, event, state.work.calls);
  return {
    state: {
      ...state,
      run: foldRun(state.run, event, symptoms.streaks, state.work),
      work: withLastEvent(foldWork(state.work, event), event),
      health: foldHealth(state.health, event, state.work.calls, state.run.number),
      symptoms,
      isTakenOver: state.isTakenOver && meta.kind === 'exit',
    },
    finishedRun: isNew && before.run ? { ...before.run, outcome: finalStatus(before.work).status } : finishedRun,
    report,
  };
}

function foldTranscript(before: SessionState, event: SessionEvent): Step {
  const state = withTakeOver(before, event);
  const { meta, at, subagent, positions } = event;
  const { work, sourceId, hasSavedTotal } = state.transcript;
  const transcript = {
    work: withLastEvent(foldTranscriptWork(work, event, state.facts?.unattended === true), event),
    sourceId: subagent && sourceId ? sourceId : positions[0]?.sourceId,
    hasSavedTotal: hasSavedTotal || meta.kind === 'saved_total',
  };
  const report: Report | undefined =
    meta.kind === 'saved_total'
      ? {
          kind: 'saved',
          at,
          counterId: meta.counterId,
          afterMessageId: state.facts?.lastMessageId,
          precedesStream: state.run === undefined,
          totals: sharesOf(meta.totals),
        }
      : undefined;
  const symptoms = currentRun(state) ? state.symptoms : foldSymptoms(state.symptoms, event, work.calls);
  const health = state.run ? state.health : foldTranscriptHealth(state.health, event, state.facts);
  return { state: { ...state, transcript, symptoms, health }, report };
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

function foldOutput(before: SessionState, event: SessionEvent): Step {
  const isProgress = before.progressAt === 0 || showsProgress(event, before.work);
  const state = {
    ...before,
    facts: foldFacts(before.facts, event),
    signs: foldSigns(before.signs, event),
    unknowns: foldUnknowns(before.unknowns, event.meta),
    progressAt: isProgress ? Math.max(before.progressAt, event.seenAt) : before.progressAt,
  };
  if (saysNothingOfWork(state, event)) return { state };
  const step = capabilitiesOfEvent(event).hasResults ? foldStream(state, event) : foldTranscript(state, event);
  const { turnOpen, mayHoldResult } = step.state.work;
  const [conversation, resent] = foldConversation(step.state.conversation, event, !turnOpen || mayHoldResult);
  return { state: { ...step.state, conversation }, finishedRun: step.finishedRun, report: step.report, resent };
}

/** An observer's event describes a session only until the CLI's own output does. */
function foldObservation(state: SessionState, event: SessionEvent): Step {
  const facts = state.progressAt === 0 ? foldFacts(state.facts, event) : state.facts;
  const { transcript } = state;
  const work = event.meta.kind === 'process_end' ? { ...transcript.work, hasExited: true } : transcript.work;
  return { state: { ...state, facts, transcript: { ...transcript, work } } };
}

export function fold(before: SessionState, event: SessionEvent): Step {
  const step = capabilitiesOfEvent(event).hasConversation ? foldOutput(before, event) : foldObservation(before, event);
  const [waits, finishedWait] = foldWaits(before.waits, event, currentWork(before), currentWork(step.state));
  return waits === before.waits ? step : { ...step, state: { ...step.state, waits }, finishedWait };
}
