import { canonicalModel } from '@/lib/pricing/models';
import type { WireEvent } from '@/lib/wire/event';
import { larger, type Tokens } from '@/lib/wire/tokens';
import { hasRegionalPremium, isRegionalId } from '../providers';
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
  /** It was served in one region, by `inference_geo` or by a regional endpoint. Both carry the same premium. */
  usOnly: boolean;
}

type Shown = Pick<WireEvent, 'meta' | 'at' | 'subagent' | 'key'> & { seq: number };

export interface UsagePlace extends Pick<MessageUsage, 'segment' | 'run'> {
  /** The run's `init` named a regional endpoint, which its messages do not repeat. */
  isRegionalRun: boolean;
}

/** Returns the usage of the event's message, followed by that of each request that the API made on its behalf. */
export function messageUsagesOf(
  sessionId: string,
  { meta, at, subagent, key, seq }: Shown,
  { segment, run, isRegionalRun }: UsagePlace,
  resent = NOTHING_RESENT,
): MessageUsage[] {
  if ((meta.kind !== 'assistant' && meta.kind !== 'usage') || !meta.usage) return [];
  const { tokens, fast = false, usOnly = false, sideRequests = [] } = meta.usage;
  const isRegional = isRegionalRun || isRegionalId(('requestedModel' in meta && meta.requestedModel) || meta.model);
  const pricedAs = (id = meta.model ?? 'unknown'): Pick<MessageUsage, 'model' | 'usOnly'> => {
    const model = canonicalModel(id);
    return { model, usOnly: usOnly || (isRegional && hasRegionalPremium(model)) };
  };
  const own: MessageUsage = {
    id: meta.messageId ?? key,
    sessionId,
    segment,
    run,
    at,
    seq,
    ...resent,
    ...pricedAs(),
    subagent: subagent !== undefined,
    agent: subagent?.callId ?? subagent?.agentId ?? null,
    fast,
    ...tokens,
  };
  // A side request has a context of its own, as a subagent has, so it is not a step of the main conversation.
  const sides = sideRequests.map((side, index) => ({
    ...own,
    ...NOTHING_RESENT,
    ...pricedAs(side.model),
    ...side.tokens,
    id: `${own.id} ${index + 1}`,
    subagent: true,
    fast: false,
  }));
  return [own, ...sides];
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
