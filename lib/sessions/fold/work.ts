// What a run is doing: its turn, open tool calls, background tasks, retries and last outcome.
import type { AllKeys } from '@/lib/base/all-keys';
import type { SessionEvent } from '@/lib/events/event';
import type { MetaOf } from '@/lib/wire/meta';
import type { Reason } from '../status/reason';
import { type ApiError, type Outcome, outcomeOf, type UsageLimit } from './outcome';
import { afterTask, type Task } from './tasks';

export interface OpenCall {
  id: string;
  name: string;
  /** The event that holds its input. */
  key: string;
  /** The subagent that made the call, or '' for the main loop. Calls with the same value are in one lane. */
  lane: string;
  openedAt: number;
  /** Calls may run one after another, so the clock of each restarts when another in its lane ends. */
  waitingSince: number;
  timeoutMs?: number;
  inputHash?: string;
  /** It runs a subagent, and so has no time limit of its own. */
  delegates: boolean;
}

/** The time at which the CLI will begin a turn by itself. */
interface WakeUp {
  at: number;
  /** Another turn has begun since it was scheduled. */
  isFromEarlierTurn?: boolean;
}

export interface Work {
  turnOpen: boolean;
  /** A background task ended in this turn, so the CLI may begin the next before it reports this one. */
  mayHoldResult: boolean;
  calls: OpenCall[];
  tasks: Task[];
  /** `since` is the first retry after the last progress. */
  retry?: MetaOf<'retry'> & { at: number; since: number; key: string };
  limit?: UsageLimit;
  apiError?: ApiError;
  announcedEnding?: string;
  /** The hooks that have started and not finished. A stream shows them only with `--include-hook-events`. */
  hooks?: { name: string; since: number }[];
  wakeUp?: WakeUp;
  outcome?: Outcome;
  exit?: MetaOf<'exit'> & { key: string };
  /** Runvigil is stopping the run, or has. */
  stop?: Reason;
  /** The transcript shows that the CLI has exited. */
  hasExited?: boolean;
  /** The last event that an alert can link to. */
  lastKey?: string;
  isHistory?: boolean;
}

export const NO_WORK: AllKeys<Work> = {
  turnOpen: false,
  mayHoldResult: false,
  calls: [],
  tasks: [],
  retry: undefined,
  limit: undefined,
  apiError: undefined,
  announcedEnding: undefined,
  hooks: undefined,
  wakeUp: undefined,
  outcome: undefined,
  exit: undefined,
  stop: undefined,
  hasExited: undefined,
  lastKey: undefined,
  isHistory: undefined,
};

const MAX_OPEN_CALLS = 200;

const laneOf = ({ subagent }: SessionEvent): string =>
  subagent ? (subagent.callId ?? subagent.agentId ?? 'subagent') : '';

const progressed = (work: Work): Work => (work.retry ? { ...work, retry: undefined } : work);

/** A turn uses up an earlier wake-up, unless `keepsWakeUp` says that something else began it. */
export function closeTurn(work: Work, outcome: Outcome, keepsWakeUp = false): Work {
  const calls = work.tasks.length > 0 ? work.calls.filter((call) => call.lane !== '') : [];
  const isDue = outcome.status === 'succeeded' && (keepsWakeUp || !work.wakeUp?.isFromEarlierTurn);
  return { ...NO_WORK, tasks: work.tasks, calls, outcome, stop: work.stop, wakeUp: isDue ? work.wakeUp : undefined };
}

export function openTurn(work: Work): Work {
  if (work.turnOpen) return work;
  return { ...work, turnOpen: true, wakeUp: work.wakeUp && { ...work.wakeUp, isFromEarlierTurn: true } };
}

function afterAssistant(work: Work, event: SessionEvent, meta: MetaOf<'assistant'>): Work {
  if (meta.synthetic || meta.error) {
    return meta.error && !event.subagent
      ? { ...work, apiError: { error: meta.error, httpStatus: meta.httpStatus } }
      : work;
  }
  const opened = meta.calls
    .filter(({ id }) => !work.calls.some((call) => call.id === id))
    .map(({ id, name, timeoutMs, inputHash }) => ({
      id,
      name,
      timeoutMs,
      inputHash,
      key: event.key,
      lane: laneOf(event),
      openedAt: event.seenAt,
      waitingSince: event.seenAt,
      delegates: name === 'Agent' || name === 'Task',
    }));
  const calls = [...work.calls, ...opened].slice(-MAX_OPEN_CALLS);
  return {
    ...progressed(event.subagent ? work : openTurn(work)),
    calls,
    limit: undefined,
    apiError: undefined,
    // The model is answering, so a hook that is still open runs in the background.
    hooks: work.calls.length > 0 ? work.hooks : undefined,
  };
}

function afterUser(work: Work, event: SessionEvent, meta: MetaOf<'user'>): Work {
  if (meta.role === 'prompt' && !event.subagent) return openTurn(work);
  if (meta.role !== 'results') return work;
  const ended = new Set(meta.results.flatMap(({ id, agentId }) => [id, agentId]));
  const calls = work.calls
    .filter((call) => !ended.has(call.id) && !ended.has(call.lane))
    .map((call) => (call.lane === laneOf(event) ? { ...call, waitingSince: event.seenAt } : call));
  const wakesAt = event.subagent ? undefined : meta.results.findLast((result) => result.wakesAt !== undefined)?.wakesAt;
  const wakeUp = wakesAt === undefined ? work.wakeUp : wakesAt > 0 ? { at: wakesAt } : undefined;
  return { ...progressed(work), calls, wakeUp };
}

function afterHook(work: Work, { name, outcome }: MetaOf<'hook'>, seenAt: number): Work {
  const { hooks = [] } = work;
  if (!outcome) return { ...work, hooks: [...hooks, { name, since: seenAt }].slice(-MAX_OPEN_CALLS) };
  const finished = hooks.find((hook) => hook.name === name);
  // A tool starts only after its `PreToolUse` hooks, so the time that they took is not the tool's.
  const calls = work.calls.map((call) =>
    name === `PreToolUse:${call.name}` ? { ...call, waitingSince: seenAt } : call,
  );
  return { ...work, calls, hooks: hooks.filter((hook) => hook !== finished) };
}

/** If a run limit only kills a process that lingers after its result, that result still decides the status. */
function afterControl(work: Work, { action, outcome, limitMs, limitUsd }: MetaOf<'control'>): Work {
  const isRunLimit = action === 'max_silence' || action === 'max_duration' || action === 'max_cost';
  const isFinished = work.outcome !== undefined && !work.turnOpen && work.tasks.length === 0 && !work.wakeUp;
  if (outcome !== 'done' || !(action === 'stop' || (isRunLimit && !isFinished))) return work;
  return { ...work, stop: work.stop ?? { code: 'stopped', by: action, limitMs, limitUsd } };
}

/** Skills and other tools can run a subagent too, which shows only when its events come. */
function withDelegation(work: Work, { subagent }: SessionEvent): Work {
  const hasChanged = (call: OpenCall): boolean => call.id === subagent?.callId && !call.delegates;
  return work.calls.some(hasChanged)
    ? { ...work, calls: work.calls.map((call) => (hasChanged(call) ? { ...call, delegates: true } : call)) }
    : work;
}

export function foldWork(before: Work, event: SessionEvent): Work {
  const { meta } = event;
  const announcedEnding = 'ending' in meta && !event.subagent ? meta.ending : undefined;
  const work = withDelegation(
    announcedEnding && meta.kind !== 'result' ? { ...before, announcedEnding } : before,
    event,
  );
  switch (meta.kind) {
    case 'init':
      // The CLI may hold back a result, so a turn that begins when the wake-up is due need not follow one.
      return progressed(openTurn(work.wakeUp && event.at >= work.wakeUp.at ? { ...work, wakeUp: undefined } : work));
    case 'assistant':
      return afterAssistant(work, event, meta);
    case 'user':
      return afterUser(work, event, meta);
    case 'usage':
      return { ...progressed(work), limit: undefined };
    case 'progress':
    case 'compaction':
      return progressed(work);
    case 'task':
      return { ...work, ...afterTask(work, meta) };
    case 'hook':
      return afterHook(work, meta, event.seenAt);
    case 'retry':
      return {
        ...work,
        retry: { ...meta, at: event.seenAt, since: work.retry?.since ?? event.seenAt, key: event.key },
      };
    case 'rate_limit':
      return { ...work, limit: meta.blocked ? { window: meta.window, resetsAt: meta.resetsAt } : undefined };
    case 'result':
      return closeTurn(work, outcomeOf(meta, event.key, work), meta.isFromTask && event.at < (work.wakeUp?.at ?? 0));
    case 'control':
      return afterControl(work, meta);
    case 'exit':
      return { ...work, exit: { ...meta, key: event.key } };
    default:
      return work;
  }
}

const LINKABLE_KINDS = new Set(['launch', 'init', 'assistant', 'user', 'result', 'retry', 'control', 'exit']);

export function withLastEvent(work: Work, { meta, key, history }: SessionEvent): AllKeys<Work> {
  return {
    turnOpen: work.turnOpen,
    mayHoldResult: work.mayHoldResult,
    calls: work.calls,
    tasks: work.tasks,
    retry: work.retry,
    limit: work.limit,
    apiError: work.apiError,
    announcedEnding: work.announcedEnding,
    hooks: work.hooks,
    wakeUp: work.wakeUp,
    outcome: work.outcome,
    exit: work.exit,
    stop: work.stop,
    hasExited: work.hasExited,
    lastKey: LINKABLE_KINDS.has(meta.kind) ? key : work.lastKey,
    isHistory: history,
  };
}
