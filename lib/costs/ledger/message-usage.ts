import type { WireEvent } from '@/lib/wire/event';
import { larger, type Tokens } from '@/lib/wire/tokens';
import { canonicalModel } from '../models';
import { NOTHING_RESENT, type Resent } from './context';

/** The token usage of one API response, as one session recorded it. A fork records its parent's messages too. */
export interface MessageUsage extends Tokens, Resent {
  id: string;
  sessionId: string;
  segment: number | null;
  run: number;
  at: number;
  seq: number;
  model: string;
  subagent: boolean;
  agent: string | null;
  fast: boolean;
  usOnly: boolean;
}

type Shown = Pick<WireEvent, 'meta' | 'at' | 'subagent' | 'key'> & { seq: number };

export function messageUsageOf(
  sessionId: string,
  { meta, at, subagent, key, seq }: Shown,
  place: Pick<MessageUsage, 'segment' | 'run'>,
  resent = NOTHING_RESENT,
): MessageUsage | undefined {
  if ((meta.kind !== 'assistant' && meta.kind !== 'usage') || !meta.usage) return undefined;
  return {
    id: meta.messageId ?? key,
    sessionId,
    ...place,
    at,
    seq,
    ...resent,
    model: canonicalModel(meta.model ?? 'unknown'),
    subagent: subagent !== undefined,
    agent: subagent?.callId ?? subagent?.agentId ?? null,
    fast: meta.usage.fast ?? false,
    usOnly: meta.usage.usOnly ?? false,
    ...meta.usage.tokens,
  };
}

/** Early blocks of a message carry a placeholder for its output, so the largest value of each counter is the true one. */
export function mergeMessageUsage(first: MessageUsage, later: MessageUsage): MessageUsage {
  return {
    ...first,
    ...larger(first, later),
    segment: first.segment ?? later.segment,
    at: Math.min(first.at, later.at),
    seq: Math.min(first.seq, later.seq),
    fast: first.fast || later.fast,
    usOnly: first.usOnly || later.usOnly,
  };
}
