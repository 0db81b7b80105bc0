// Usage counts once for each message id, but some relays give every response the same one. Their responses are told
// apart by their first event's key, which a fork's copy keeps.
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { PlacedEvent } from '@/lib/events/event';
import type { MetaOf } from '@/lib/wire/meta';
import { promptSize } from '@/lib/wire/tokens';

/** The latest response in the main loop or in one subagent. */
interface LatestResponse {
  agent: string;
  id: string;
  firstKey: string;
  prompt: number;
  stopReason?: string;
  /** What has come since its last block. */
  followedBy?: 'tool result' | 'new turn';
}

export interface MessageIds {
  latest: LatestResponse[];
  /** The last few responses with untrusted ids. A transcript can repeat a stream's response under another key. */
  recent?: { id: string; prompt: number; firstKey: string; isStreamed: boolean }[];
  /** Some response's id could not be trusted, so its key depends on the events before it. */
  hasUntrusted?: boolean;
  /** An id that looked unique was used twice. The session must be folded again, trusting none. */
  hasRepeat?: boolean;
}

export const NO_MESSAGE_IDS: MessageIds = { latest: [] };

export const UNTRUSTED_MESSAGE_IDS: MessageIds = { latest: [], hasRepeat: true };

const MAX_AGENTS = 32;
const MAX_RECENT = 8;

/** Real ids are long and random, unlike `relay-1` or a row of zeros. */
const looksUnique = (id: string): boolean => id.length >= 16 && new Set(id.slice(-16)).size >= 5 && /\d|[A-Z]/.test(id);

/** The agent's id comes first, because a row that only a transcript shows has no call id. */
const agentOf = ({ subagent }: PlacedEvent): string =>
  subagent ? (subagent.agentId ?? subagent.callId ?? 'subagent') : '';

/** A tool can finish while the model is still writing, so a block after a result may belong to the same response. */
function continues(
  latest: LatestResponse,
  meta: MetaOf<'assistant' | 'usage'>,
  prompt: number,
  isTrusted: boolean,
): boolean {
  if (!latest.followedBy) return true;
  const stopReason = meta.kind === 'assistant' ? meta.stopReason : undefined;
  const stopsDifferently = stopReason && latest.stopReason && stopReason !== latest.stopReason;
  // A relay may also report the same usage for every response.
  if (!isTrusted && (latest.followedBy === 'new turn' || stopsDifferently)) return false;
  if (prompt > 0 && latest.prompt > 0) return prompt === latest.prompt;
  return isTrusted || (meta.kind === 'usage' && prompt === 0);
}

/** Returns the event with a message id that no other response has. */
export function withUniqueMessageId(ids: MessageIds, event: PlacedEvent): [MessageIds, PlacedEvent] {
  const { meta } = event;
  const agent = agentOf(event);
  const before = ids.latest.find((response) => response.agent === agent);
  const withLatest = (response: LatestResponse): MessageIds => ({
    ...ids,
    latest: [...ids.latest.filter((other) => other !== before), response].slice(-MAX_AGENTS),
  });
  if (meta.kind === 'user' || meta.kind === 'result') {
    if (!before || before.followedBy === 'new turn') return [ids, event];
    const followedBy = meta.kind === 'result' || meta.role === 'prompt' ? 'new turn' : 'tool result';
    return [withLatest({ ...before, followedBy }), event];
  }
  if ((meta.kind !== 'assistant' && meta.kind !== 'usage') || meta.messageId === undefined) return [ids, event];

  const id = meta.messageId;
  const isTrusted = !ids.hasRepeat && (id === event.key || looksUnique(id));
  const prompt = meta.usage ? promptSize(meta.usage.tokens) : 0;
  const same = before?.id === id && continues(before, meta, prompt, isTrusted) ? before : undefined;
  // A transcript has no partial messages, so one must not name a response. The response's first block repeats its usage.
  if (!isTrusted && !same && meta.kind === 'usage') return [ids, { ...event, meta: { kind: 'progress' } }];

  const isStreamed = capabilitiesOfEvent(event).hasResults;
  const repeated = ids.recent?.findLast(
    (one) => one.id === id && one.prompt === prompt && prompt > 0 && one.isStreamed !== isStreamed,
  );
  const firstKey = (same ?? repeated)?.firstKey ?? event.key;
  const { stopReason, followedBy } = meta.kind === 'usage' ? (same ?? {}) : { stopReason: meta.stopReason };
  const after = withLatest({ agent, id, firstKey, prompt: prompt || (same?.prompt ?? 0), stopReason, followedBy });
  if (isTrusted) return [before?.id === id && !same ? { ...after, hasRepeat: true } : after, event];
  const recent =
    same || repeated ? ids.recent : [...(ids.recent ?? []), { id, prompt, firstKey, isStreamed }].slice(-MAX_RECENT);
  return [
    { ...after, recent, hasUntrusted: true },
    { ...event, meta: { ...meta, messageId: `${id} ${firstKey}` } },
  ];
}
