import { DAY, MINUTE } from '@/lib/base/time';
import { OFFLINE_AFTER_MS, PROCESS_LOST_AFTER_MS, type ServerTime } from '@/lib/hosts/presence';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import { currentRun, currentWork, type SessionState } from '../fold/state';
import type { Work } from '../fold/work';
import { deadlineOf, type Limits } from './deadline';
import { type Doubt, doubtsFrom } from './doubts';
import type { Activity, Reason, Status } from './reason';
import { type ObserversHeardAt, type OpenWait, waitingStatus } from './waiting';

export interface SourceFacts {
  endsWithProcess: boolean;
  ended: boolean;
  /** The command reads further turns from its input, and has not moved on to another session. */
  awaitsInput: boolean;
  heardAt: number;
  currentAt: number | null;
  observersHeardAt?: ObserversHeardAt;
}

type StatusInput = ServerTime & { limits: Limits };

export interface DerivedStatus {
  status: Status;
  reason?: Reason;
  activity?: Activity;
  detailKey?: string;
  doubts?: Doubt[];
  openWaits?: OpenWait[];
  live: boolean;
  /** When the status could next change without a new event. */
  reviewAt?: number;
}

const CAUGHT_UP_WITHIN_MS = 3 * HEARTBEAT_MS;
const FILE_LOST_AFTER_MS = DAY;
const AT_REST_AFTER_MS = 30 * MINUTE;

export const isCaughtUp = ({ currentAt }: SourceFacts, now: number): boolean =>
  currentAt !== null && now - currentAt <= CAUGHT_UP_WITHIN_MS;

export const isUnattended = (state: SessionState): boolean =>
  currentRun(state) !== undefined || state.facts?.unattended === true;

/** The status of work that is over. */
export function finalStatus(work: Work, why?: Reason): DerivedStatus {
  const { exit, outcome, turnOpen, stop, wakeUp } = work;
  if (stop) return { status: 'interrupted', reason: stop, live: false };
  if (outcome && !turnOpen && !wakeUp) return { ...outcome, live: false };
  const ending = { exitCode: exit?.code, signal: exit?.signal };
  const base = { detailKey: exit?.key, live: false };
  if (turnOpen)
    return { ...base, status: 'lost', reason: why ?? { code: 'cut_short', ...ending, tool: work.calls[0]?.name } };
  if (wakeUp)
    return { ...base, status: 'lost', reason: why ?? { code: 'wake_up_missed', wakesAt: wakeUp.at, ...ending } };
  const status = exit && exit.code !== 0 ? 'failed' : 'lost';
  return { ...base, status, reason: why ?? { code: 'no_turn', ...ending, fault: exit?.fault } };
}

function activeStatus(work: Work, progressAt: number): DerivedStatus {
  const { retry, limit } = work;
  // A retry that came after the reset is about something else.
  if (limit && !(retry && retry.at > (limit.resetsAt ?? retry.at)))
    return { status: 'rate_limited', reason: { code: 'usage_limit', ...limit }, live: true };
  if (retry) {
    const { attempt, maxAttempts, httpStatus, error } = retry;
    return {
      status: 'retrying',
      reason: { code: 'retry', attempt, maxAttempts, httpStatus, error, nextAt: retry.at + retry.delayMs },
      live: true,
    };
  }
  const [hook] = work.hooks ?? [];
  if (hook) return { status: 'running', activity: { code: 'hook', hook: hook.name, since: hook.since }, live: true };
  const call = work.calls.find((open) => !open.delegates) ?? work.calls[0];
  if (call) {
    const activity: Activity = { code: 'tool', tool: call.name, callId: call.id, since: call.openedAt };
    return { status: 'running', activity, detailKey: call.key, live: true };
  }
  if (work.wakeUp && !work.turnOpen)
    return { status: 'running', activity: { code: 'wake_up', wakesAt: work.wakeUp.at }, live: true };
  const activity: Activity =
    work.turnOpen || !work.outcome
      ? { code: work.turnOpen ? 'model' : 'starting', since: progressAt }
      : { code: 'background', tasks: work.tasks.length };
  return { status: 'running', activity, live: true };
}

/** An interactive session has no deadline, because its person may simply have walked away. */
function interactiveStatus(work: Work, progressAt: number, source: SourceFacts, now: number): DerivedStatus {
  if (!work.turnOpen && work.outcome?.status === 'failed') return finalStatus(work);
  const reviewAt = progressAt + AT_REST_AFTER_MS;
  if (source.ended || work.hasExited || now >= reviewAt) return { status: 'idle', live: false };
  return work.turnOpen ? { ...activeStatus(work, progressAt), reviewAt } : { status: 'idle', live: true, reviewAt };
}

/** A run that waits for its limit to reset, or for its wake-up, is not expected to write anything before then. */
function silentSince({ limit, wakeUp, turnOpen }: Work, progressAt: number): number {
  return Math.max(progressAt, limit?.resetsAt ?? 0, turnOpen ? 0 : (wakeUp?.at ?? 0));
}

function statusAgainstDeadline(
  work: Work,
  progressAt: number,
  source: SourceFacts,
  { now, limits }: StatusInput,
): DerivedStatus {
  const deadline = deadlineOf(work, silentSince(work, progressAt), limits);
  if (now < deadline.at) return { ...activeStatus(work, progressAt), reviewAt: deadline.at };

  const wasSeenLate = source.currentAt !== null && source.currentAt >= deadline.at;
  if (!isCaughtUp(source, now) && !wasSeenLate)
    return { ...activeStatus(work, progressAt), reviewAt: now + HEARTBEAT_MS };
  return { status: 'stuck', reason: deadline.reason, detailKey: deadline.detailKey, live: true };
}

function betweenTurns({ outcome }: Work, now: number): DerivedStatus {
  if (outcome?.status !== 'failed') return { status: 'idle', live: true };
  const resetsAt = outcome.reason?.code === 'usage_limit' ? (outcome.reason.resetsAt ?? 0) : 0;
  return now < resetsAt
    ? { ...outcome, status: 'rate_limited', live: true, reviewAt: resetsAt }
    : { ...outcome, status: 'idle', live: true };
}

function openRunStatus(work: Work, progressAt: number, source: SourceFacts, time: StatusInput): DerivedStatus {
  // A background shell may be silent for any length of time, but a background subagent may not.
  const isBusy = work.turnOpen || work.wakeUp || work.calls.length > 0 || work.tasks.some((task) => task.isSubagent);
  if (isBusy) return statusAgainstDeadline(work, progressAt, source, time);
  if (work.tasks.length > 0) {
    if (source.endsWithProcess) return activeStatus(work, progressAt);
    // A log file does not show that its process has ended, and the CLI can exit with a task still listed.
    const { at } = deadlineOf(work, progressAt, time.limits);
    return time.now < at ? { ...activeStatus(work, progressAt), reviewAt: at } : finalStatus(work);
  }
  if (source.awaitsInput) return betweenTurns(work, time.now);
  return work.outcome ? finalStatus(work) : statusAgainstDeadline(work, progressAt, source, time);
}

/** The time that a person took to answer does not count against a call's deadline. */
function withClocksFrom(work: Work, resumedAt: number | undefined): Work {
  if (resumedAt === undefined) return work;
  return {
    ...work,
    calls: work.calls.map((call) => ({ ...call, waitingSince: Math.max(call.waitingSince, resumedAt) })),
  };
}

function statusOf(state: SessionState, source: SourceFacts, time: StatusInput): DerivedStatus {
  const { now } = time;
  const resumedAt = state.waits?.resumedAt;
  const progressAt = Math.max(state.progressAt, resumedAt ?? 0);
  const work = withClocksFrom(currentWork(state), resumedAt);
  const waiting = waitingStatus(state, source.observersHeardAt, now);
  // Only a hook has reported this session, so nothing is known of it between requests.
  if (state.progressAt === 0) return waiting ?? { status: 'idle', live: false };
  if (!isUnattended(state)) return waiting ?? interactiveStatus(work, progressAt, source, now);
  if (source.ended || work.hasExited || work.stop) return finalStatus(work);

  const derived: DerivedStatus = waiting ?? openRunStatus(work, progressAt, source, time);
  if (!derived.live) return derived;

  const heardAt = Math.max(source.heardAt, time.listeningSince);
  const lostAt = source.endsWithProcess
    ? heardAt + PROCESS_LOST_AFTER_MS
    : silentSince(work, progressAt) + FILE_LOST_AFTER_MS;
  if (now >= lostAt) {
    return finalStatus(
      work,
      source.endsWithProcess ? { code: 'unheard', since: source.heardAt } : { code: 'abandoned', since: progressAt },
    );
  }
  const offlineAt = heardAt + OFFLINE_AFTER_MS;
  if (now < offlineAt) return { ...derived, reviewAt: Math.min(derived.reviewAt ?? lostAt, offlineAt, lostAt) };
  const lastKnown = derived.status === 'stuck' ? activeStatus(work, progressAt) : derived;
  return {
    ...lastKnown,
    activity: { code: 'host_offline', since: source.heardAt },
    reviewAt: Math.min(waiting?.reviewAt ?? lostAt, lostAt),
  };
}

/** The status of a session at one moment. */
export function deriveStatus(state: SessionState, source: SourceFacts, time: StatusInput): DerivedStatus {
  const derived = statusOf(state, source, time);
  if (derived.status !== 'succeeded') return derived;
  const doubts = [...(derived.doubts ?? []), ...doubtsFrom(state.signs)];
  return doubts.length > 0 ? { ...derived, doubts } : derived;
}
