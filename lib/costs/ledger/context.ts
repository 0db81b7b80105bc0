// Follows the main conversation from request to request, to work out which tokens each one sent again and why.

import type { AllKeys } from '@/lib/base/all-keys';
import { HOUR, MINUTE } from '@/lib/base/time';
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import { promptSize, type Tokens } from '@/lib/wire/tokens';
import { USUAL_FRESH_TOKENS } from '../fresh-start';

/** The parts of one request's prompt that had been sent before, in tokens. */
export interface Resent {
  /** The history of earlier turns, split by how it was charged. */
  carriedRead: number;
  carriedWritten: number;
  carriedInput: number;
  /** Tokens that were written to the cache again, because it had expired or because the prompt's prefix had changed. */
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
  /** The size of the first request's prompt. It is undefined if the session began before we saw it. */
  freshTokens?: number;
  /** The first request that we saw came from a stream, so the session may have had earlier ones. */
  beganInStream?: boolean;
  /** A result has shown that there were earlier requests, so the session must be folded again as a resumed one. */
  wasMisread?: boolean;
  /** The largest prompt with which a later turn began. */
  resumedTokens?: number;
  /** The tokens of earlier turns that each request of this turn sends again. */
  carried: number;
  last?: { at: number; prompt: number; cached: number; lifetimeMs: number; isCompacted?: boolean };
  /** The ids of the latest requests, newest last. A transcript can repeat a request under another event key. */
  recentIds: string[];
  /**
   * What the next request begins. An `unstreamed turn` was seen only in a transcript, and a stream's request ignores
   * it.
   */
  opens?: 'unstreamed turn' | 'turn' | 'resume';
  /** A background task has ended, so the next `init` comes from the CLI and not from a new prompt. */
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

/** `isInBackground` is true if a task that ends now would make the CLI begin a turn by itself. */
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
