// Follows the main conversation from request to request, to tell what each one sent again, and why.

import type { AllKeys } from '@/lib/base/all-keys';
import { HOUR, MINUTE } from '@/lib/base/time';
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import { promptSize, type Tokens } from '@/lib/wire/tokens';
import { USUAL_FRESH_TOKENS } from '../fresh-start';

/** Parts of one request's prompt, in tokens. */
export interface Resent {
  /** The history of earlier turns, by how it was charged. */
  carriedRead: number;
  carriedWritten: number;
  carriedInput: number;
  /** Written to the cache although the request before had left it there. */
  expired: number;
  broken: number;
  /** It is the first request after a compaction. */
  compacted: boolean;
}

export const NOTHING_RESENT: Resent = {
  carriedRead: 0,
  carriedWritten: 0,
  carriedInput: 0,
  expired: 0,
  broken: 0,
  compacted: false,
};

export interface Conversation {
  /** The first request's prompt. Undefined if the session began before we saw it. */
  freshTokens?: number;
  /** No transcript showed anything before the stream's first request, so that may not have been the first. */
  beganInStream?: boolean;
  /** A result has shown that it was not. The session must be folded again, as a resumed one. */
  wasMisread?: boolean;
  /** The largest prompt with which a later turn began. */
  resumedTokens?: number;
  /** Of earlier turns, in each request of this one. */
  carried: number;
  last?: { at: number; prompt: number; cached: number; lifetimeMs: number; isCompacted?: boolean };
  /** The latest requests, newest last. A transcript can hold one again under another key, before or after the stream's. */
  recentIds: string[];
  /** What the next request is the first of. A stream marks its own turns, so an `unstreamed turn` is none of its. */
  opens?: 'unstreamed turn' | 'turn' | 'resume';
  /** A background task has ended, so the next `init` is the CLI's own doing and no new request. */
  isWoken?: boolean;
}

const RECENT_REQUESTS = 8;

export const NEW_CONVERSATION: AllKeys<Conversation> = {
  carried: 0,
  recentIds: [],
  freshTokens: undefined,
  beganInStream: undefined,
  wasMisread: undefined,
  resumedTokens: undefined,
  last: undefined,
  opens: undefined,
  isWoken: undefined,
};

export const RESUMED_CONVERSATION: Conversation = { ...NEW_CONVERSATION, opens: 'resume' };

export const shownResumed = (before: Conversation): Conversation =>
  before.beganInStream ? { ...before, wasMisread: true } : before;

function resentOf(
  { carried, last, freshTokens = USUAL_FRESH_TOKENS }: Conversation,
  tokens: Tokens,
  at: number,
): Resent {
  // The cache holds a prefix, and history comes right after the part that every session has.
  const carriedRead = Math.min(carried, Math.max(0, tokens.cacheRead - freshTokens));
  const carriedWritten = Math.min(carried - carriedRead, tokens.cacheWrite);
  const carriedInput = Math.min(carried - carriedRead - carriedWritten, tokens.input);
  const rewritten = Math.min(tokens.cacheWrite, Math.max(0, (last?.cached ?? 0) - tokens.cacheRead));
  const hasExpired = last !== undefined && at - last.at > last.lifetimeMs;
  return {
    carriedRead,
    carriedWritten,
    carriedInput,
    expired: hasExpired ? rewritten : 0,
    broken: hasExpired ? 0 : rewritten,
    compacted: last?.isCompacted ?? false,
  };
}

function atStartOfRequest(before: Conversation, prompt: number, isStreamed: boolean): Conversation {
  const { last, opens, freshTokens = USUAL_FRESH_TOKENS, resumedTokens = 0 } = before;
  if (!last && opens !== 'resume') return { ...NEW_CONVERSATION, freshTokens: prompt, beganInStream: isStreamed };
  if (!opens) return before;
  if (opens === 'unstreamed turn' && isStreamed) return { ...before, opens: undefined };
  const carried = Math.max(0, Math.min(prompt, last?.prompt ?? prompt) - freshTokens);
  return { ...before, opens: undefined, isWoken: undefined, resumedTokens: Math.max(resumedTokens, prompt), carried };
}

function afterRequest(before: Conversation, id: string, tokens: Tokens, event: SessionEvent): [Conversation, Resent] {
  const { at } = event;
  const prompt = promptSize(tokens);
  const conversation = atStartOfRequest(before, prompt, capabilitiesOfEvent(event).hasResults);
  const writtenFor = tokens.cacheWrite1h > 0 ? HOUR : 5 * MINUTE;
  const lifetimeMs = tokens.cacheWrite > 0 ? writtenFor : (before.last?.lifetimeMs ?? writtenFor);
  const recentIds = [...before.recentIds, id].slice(-RECENT_REQUESTS);
  const last = { at, prompt, cached: tokens.cacheRead + tokens.cacheWrite, lifetimeMs };
  return [{ ...conversation, last, recentIds }, resentOf(conversation, tokens, at)];
}

function opening(before: Conversation, opens: Conversation['opens']): Conversation {
  const isWeaker = before.opens === 'resume' || (before.opens === 'turn' && opens === 'unstreamed turn');
  return { ...before, opens: isWeaker ? before.opens : opens, isWoken: undefined };
}

/** `isInBackground` tells whether a task that ends is one that the CLI will begin a turn for. */
export function foldConversation(
  before: Conversation,
  event: SessionEvent,
  isInBackground: boolean,
): [Conversation, Resent?] {
  const { meta, key, subagent } = event;
  if (subagent) return [before];
  switch (meta.kind) {
    case 'launch':
      return [opening(before, meta.resumed ? 'resume' : 'turn')];
    case 'init':
      return [before.isWoken ? { ...before, isWoken: undefined } : opening(before, 'turn')];
    case 'user':
      return [
        meta.role === 'prompt'
          ? opening(before, capabilitiesOfEvent(event).hasResults ? 'turn' : 'unstreamed turn')
          : before,
      ];
    case 'task':
      return [meta.change === 'ended' && isInBackground ? { ...before, isWoken: true } : before];
    case 'compaction':
      return [{ ...before, carried: 0, last: before.last && { ...before.last, cached: 0, isCompacted: true } }];
    case 'assistant':
    case 'usage': {
      const id = meta.messageId ?? key;
      if (before.recentIds.includes(id))
        return [before.opens === 'unstreamed turn' ? { ...before, opens: undefined } : before];
      return meta.usage && promptSize(meta.usage.tokens) > 0
        ? afterRequest(before, id, meta.usage.tokens, event)
        : [before];
    }
    default:
      return [before];
  }
}
