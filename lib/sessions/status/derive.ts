import { DAY, MINUTE } from '@/lib/base/time';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import { currentRun, currentWork, type SessionState } from '../fold/state';
import type { Work } from '../fold/work';
import { deadlineOf, type Limits } from './deadline';
import type { Activity, Reason, Status } from './reason';

export interface SourceFacts {
  isProcess: boolean;
  ended: boolean;
  /** The command reads further turns from its input, and has not moved on to another session. */
  awaitsInput: boolean;
  heardAt: number;
  currentAt: number | null;
}

export interface Moment {
  now: number;
  /** No agent can be blamed for silence before the server was there to hear it. */
  listeningSince: number;
}

type Terms = Moment & { limits: Limits };

export interface Verdict {
  status: Status;
  reason?: Reason;
  activity?: Activity;
  detailKey?: string;
  live: boolean;
  /** When to judge again although no event has come. */
  reviewAt?: number;
}

const CAUGHT_UP_WITHIN_MS = 3 * HEARTBEAT_MS;
export const OFFLINE_AFTER_MS = 9 * HEARTBEAT_MS;
const PROCESS_LOST_AFTER_MS = 5 * MINUTE;
const FILE_LOST_AFTER_MS = DAY;
const AT_REST_AFTER_MS = 30 * MINUTE;

export const isCaughtUp = ({ currentAt }: SourceFacts, now: number): boolean =>
  currentAt !== null && now - currentAt <= CAUGHT_UP_WITHIN_MS;

export const isUnattended = (state: SessionState): boolean =>
  currentRun(state) !== undefined || state.facts?.unattended === true;

/** The status of work that is over. */
export function concluded(work: Work, why?: Reason): Verdict {
  const { exit, outcome, turnOpen, stop } = work;
  if (stop) return { status: 'interrupted', reason: stop, live: false };
  if (outcome && !turnOpen) return { ...outcome, live: false };
  const ending = { exitCode: exit?.code, signal: exit?.signal };
  const base = { detailKey: exit?.key, live: false };
  if (turnOpen)
    return { ...base, status: 'lost', reason: why ?? { code: 'cut_short', ...ending, tool: work.calls[0]?.name } };
  const status = exit && exit.code !== 0 ? 'failed' : 'lost';
  return { ...base, status, reason: why ?? { code: 'no_turn', ...ending, fault: exit?.fault } };
}

function working(work: Work, progressAt: number): Verdict {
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
  const call = work.calls.find((open) => !open.delegates) ?? work.calls[0];
  if (call) {
    const activity: Activity = { code: 'tool', tool: call.name, callId: call.id, since: call.openedAt };
    return { status: 'running', activity, detailKey: call.key, live: true };
  }
  const activity: Activity =
    work.turnOpen || !work.outcome
      ? { code: work.turnOpen ? 'model' : 'starting', since: progressAt }
      : { code: 'background', tasks: work.tasks.length };
  return { status: 'running', activity, live: true };
}

/** A person may simply have walked away, so there is no deadline. */
function judgeInteractive(work: Work, progressAt: number, source: SourceFacts, now: number): Verdict {
  if (!work.turnOpen && work.outcome?.status === 'failed') return concluded(work);
  const reviewAt = progressAt + AT_REST_AFTER_MS;
  if (source.ended || now >= reviewAt) return { status: 'idle', live: false };
  return work.turnOpen ? { ...working(work, progressAt), reviewAt } : { status: 'idle', live: true, reviewAt };
}

function judgeAgainstDeadline(work: Work, progressAt: number, source: SourceFacts, { now, limits }: Terms): Verdict {
  // A run that waits for its limit to reset is silent for a reason.
  const deadline = deadlineOf(work, Math.max(progressAt, work.limit?.resetsAt ?? 0), limits);
  if (now < deadline.at) return { ...working(work, progressAt), reviewAt: deadline.at };

  const wasSeenLate = source.currentAt !== null && source.currentAt >= deadline.at;
  if (!isCaughtUp(source, now) && !wasSeenLate) return { ...working(work, progressAt), reviewAt: now + HEARTBEAT_MS };
  return { status: 'stuck', reason: deadline.reason, detailKey: deadline.detailKey, live: true };
}

function betweenTurns({ outcome }: Work, now: number): Verdict {
  if (outcome?.status !== 'failed') return { status: 'idle', live: true };
  const resetsAt = outcome.reason?.code === 'usage_limit' ? (outcome.reason.resetsAt ?? 0) : 0;
  return now < resetsAt
    ? { ...outcome, status: 'rate_limited', live: true, reviewAt: resetsAt }
    : { ...outcome, status: 'idle', live: true };
}

function judgeOpen(work: Work, progressAt: number, source: SourceFacts, moment: Terms): Verdict {
  // Of background tasks, only a shell may be silent for as long as it likes.
  const isBusy = work.turnOpen || work.calls.length > 0 || work.tasks.some((task) => task.isSubagent);
  if (isBusy) return judgeAgainstDeadline(work, progressAt, source, moment);
  if (work.tasks.length > 0) {
    if (source.isProcess) return working(work, progressAt);
    // A file never says that its writer has gone, and the CLI can exit with a task still listed.
    const { at } = deadlineOf(work, progressAt, moment.limits);
    return moment.now < at ? { ...working(work, progressAt), reviewAt: at } : concluded(work);
  }
  if (source.awaitsInput) return betweenTurns(work, moment.now);
  return work.outcome ? concluded(work) : judgeAgainstDeadline(work, progressAt, source, moment);
}

/** The status of a session at one moment. */
export function judge(state: SessionState, source: SourceFacts, moment: Terms): Verdict {
  const { now } = moment;
  const { progressAt } = state;
  const work = currentWork(state);
  if (!isUnattended(state)) return judgeInteractive(work, progressAt, source, now);
  if (source.ended || work.hasExited || work.stop) return concluded(work);

  const verdict = judgeOpen(work, progressAt, source, moment);
  if (!verdict.live) return verdict;

  const heardAt = Math.max(source.heardAt, moment.listeningSince);
  const lostAt = source.isProcess
    ? heardAt + PROCESS_LOST_AFTER_MS
    : Math.max(progressAt, work.limit?.resetsAt ?? 0) + FILE_LOST_AFTER_MS;
  if (now >= lostAt) {
    return concluded(
      work,
      source.isProcess ? { code: 'unheard', since: source.heardAt } : { code: 'abandoned', since: progressAt },
    );
  }
  const offlineAt = heardAt + OFFLINE_AFTER_MS;
  if (now < offlineAt) return { ...verdict, reviewAt: Math.min(verdict.reviewAt ?? lostAt, offlineAt, lostAt) };
  const lastKnown = verdict.status === 'stuck' ? working(work, progressAt) : verdict;
  return { ...lastKnown, activity: { code: 'host_offline', since: source.heardAt }, reviewAt: lostAt };
}
