// Tracks the problems that a session's status does not show: loops, denials and usage windows.

import type { SessionEvent } from '@/lib/events/event';
import type { MetaOf } from '@/lib/wire/meta';
import type { OpenCall } from './work';

/** A series of identical tool calls that have all failed, made by the main loop or by one subagent. */
export interface Streak {
  lane: string;
  tool: string;
  inputHash: string;
  count: number;
  since: number;
  callId: string;
  eventKey: string;
  /** The turn has ended since the last of these calls. */
  isOver?: boolean;
}

export interface Denial {
  tools: string[];
  at: number;
  eventKey: string;
}

export interface UsageWindow {
  name?: string;
  resetsAt?: number;
  utilization?: number;
  blocked: boolean;
  at: number;
  eventKey: string;
  history?: boolean;
}

export interface Symptoms {
  streaks: Streak[];
  longestStreak: number;
  /** The calls of this turn that a hook refused, which the result lists among its denials. */
  refusedByHook: string[];
  /** The denials of the last successful turn that had any. */
  denial?: Denial;
  windows: UsageWindow[];
}

export const NO_SYMPTOMS: Symptoms = { streaks: [], longestStreak: 0, refusedByHook: [], windows: [] };

const MAX_KEPT = 200;

function afterResults(symptoms: Symptoms, { results }: MetaOf<'user'>, calls: OpenCall[]): Symptoms {
  let { streaks, longestStreak, refusedByHook } = symptoms;
  for (const { id, isError, cause } of results) {
    if (cause === 'hook') refusedByHook = [...refusedByHook, id].slice(-MAX_KEPT);
    const call = calls.find((open) => open.id === id);
    if (!call) continue;
    const { lane, name: tool, inputHash, openedAt, key } = call;
    const before = streaks.find(
      (streak) => streak.lane === lane && streak.tool === tool && streak.inputHash === inputHash,
    );
    // A subagent's lane ends with the call that started it.
    streaks = streaks.filter((streak) => streak.lane !== lane && streak.lane !== id);
    if (!isError || inputHash === undefined) continue;
    const count = (before?.count ?? 0) + 1;
    streaks = [
      ...streaks,
      { lane, tool, inputHash, count, since: before?.since ?? openedAt, callId: id, eventKey: key },
    ];
    longestStreak = Math.max(longestStreak, count);
  }
  return { ...symptoms, streaks, longestStreak, refusedByHook };
}

function afterTurn(symptoms: Symptoms, event: SessionEvent, result: MetaOf<'result'>): Symptoms {
  const denied = result.denials.filter(({ callId }) => !symptoms.refusedByHook.includes(callId ?? ''));
  const isGreen = result.subtype === 'success' && !result.isError;
  const denial =
    denied.length > 0 && isGreen && !event.history
      ? { tools: [...new Set(denied.map(({ tool }) => tool))].sort(), at: event.seenAt, eventKey: event.key }
      : symptoms.denial;
  return { ...symptoms, denial, streaks: symptoms.streaks.map((streak) => ({ ...streak, isOver: true })) };
}

function afterLimit(
  symptoms: Symptoms,
  { key, seenAt, at, history }: SessionEvent,
  limit: MetaOf<'rate_limit'>,
): Symptoms {
  const named = limit.windows.some(({ name }) => name === limit.window);
  const reported: Omit<UsageWindow, 'blocked' | 'at' | 'eventKey'>[] =
    named || !limit.blocked ? limit.windows : [...limit.windows, { name: limit.window }];
  const windows = reported.map((window): UsageWindow => {
    const isTheOne = window.name === limit.window;
    const resetsAt = window.resetsAt ?? (isTheOne ? limit.resetsAt : undefined);
    return {
      ...window,
      resetsAt,
      blocked: isTheOne && limit.blocked,
      at: history ? at : seenAt,
      eventKey: key,
      history,
    };
  });
  const others = symptoms.windows.filter((known) => !windows.some(({ name }) => name === known.name));
  return { ...symptoms, windows: [...others, ...windows].slice(-MAX_KEPT) };
}

/** `calls` are those that were open before the event. */
export function foldSymptoms(symptoms: Symptoms, event: SessionEvent, calls: OpenCall[]): Symptoms {
  const { meta } = event;
  switch (meta.kind) {
    case 'init':
      return { ...symptoms, streaks: symptoms.streaks.filter((streak) => !streak.isOver) };
    case 'user':
      if (meta.role === 'prompt' && !event.subagent) return { ...symptoms, streaks: [] };
      return afterResults(symptoms, meta, calls);
    case 'result':
      return afterTurn(symptoms, event, meta);
    case 'rate_limit':
      return afterLimit(symptoms, event, meta);
    default:
      return symptoms;
  }
}
