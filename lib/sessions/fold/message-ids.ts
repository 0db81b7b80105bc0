// Usage counts once for each message id, but some relays give every response the same one. Their responses are told
// apart by their first event's key, which a fork's copy keeps.
import type { PlacedEvent } from '@/lib/events/event';
import type { MetaOf } from '@/lib/wire/meta';
import { promptSize } from '@/lib/wire/tokens';

/** The latest response in the main loop or in one subagent. */
interface LatestResponse {
  lane: string;
  id: string;
  firstKey: string;
  prompt: number;
  /** A prompt or a tool result has come since its last block. */
  isAnswered: boolean;
}

export interface MessageIds {
  latest: LatestResponse[];
  /** Some response's id could not be trusted, so its key depends on the events before it. */
  hasUntrusted?: boolean;
  /** An id that looked unique was used twice. The session must be folded again, trusting none. */
  hasRepeat?: boolean;
}

export const NO_MESSAGE_IDS: MessageIds = { latest: [] };

export const UNTRUSTED_MESSAGE_IDS: MessageIds = { latest: [], hasRepeat: true };

const MAX_LANES = 32;

/** Real ids are long and random, unlike `relay-1` or a row of zeros. */
const looksUnique = (id: string): boolean => id.length >= 16 && new Set(id.slice(-16)).size >= 5 && /\d|[A-Z]/.test(id);

const laneOf = ({ subagent }: PlacedEvent): string =>
  subagent ? (subagent.agentId ?? subagent.callId ?? 'subagent') : '';

/** A tool can finish while the model is still writing, so a block after a result may belong to the same response. */
function continues(
  latest: LatestResponse,
  meta: MetaOf<'assistant' | 'usage'>,
  prompt: number,
  isTrusted: boolean,
): boolean {
  if (!latest.isAnswered) return true;
  if (prompt > 0 && latest.prompt > 0) return prompt === latest.prompt;
  return isTrusted || (meta.kind === 'usage' && prompt === 0);
}

/** Returns the event with a message id that no other response has. */
export function withUniqueMessageId(ids: MessageIds, event: PlacedEvent): [MessageIds, PlacedEvent] {
  const { meta } = event;
  const lane = laneOf(event);
  const before = ids.latest.find((response) => response.lane === lane);
  const withLatest = (response: LatestResponse): MessageIds => ({
    ...ids,
    latest: [...ids.latest.filter((other) => other !== before), response].slice(-MAX_LANES),
  });
  if (meta.kind === 'user' || meta.kind === 'result')
    return [before && !before.isAnswered ? withLatest({ ...before, isAnswered: true }) : ids, event];
  if ((meta.kind !== 'assistant' && meta.kind !== 'usage') || meta.messageId === undefined) return [ids, event];

  const id = meta.messageId;
  const isTrusted = !ids.hasRepeat && (id === event.key || looksUnique(id));
  const prompt = meta.usage ? promptSize(meta.usage.tokens) : 0;
  const same = before?.id === id && continues(before, meta, prompt, isTrusted) ? before : undefined;
  // A transcript has no partial messages, so one must not name a response. The response's first block repeats its usage.
  if (!isTrusted && !same && meta.kind === 'usage') return [ids, { ...event, meta: { kind: 'progress' } }];

  const firstKey = same?.firstKey ?? event.key;
  const isAnswered = meta.kind === 'usage' && (same?.isAnswered ?? false);
  const after = withLatest({ lane, id, firstKey, prompt: prompt || (same?.prompt ?? 0), isAnswered });
  if (isTrusted) return [before?.id === id && !same ? { ...after, hasRepeat: true } : after, event];
  return [
    { ...after, hasUntrusted: true },
    { ...event, meta: { ...meta, messageId: `${id} ${firstKey}` } },
  ];
}
