import type { TranscriptEvent } from '@/lib/views/sessions/events';
import type { TextChunk } from '@/lib/wire/typing';

/** A draft is the text of an answer or a thought that the model is still writing. */
export interface Draft extends Omit<TextChunk, 'sessionId'> {
  /** The final text gets the same key, so React reuses the element. */
  key: string;
}

const DRAFTS_KEPT = 6;

export const keyOfBlock = (messageId: string, kind: TextChunk['kind'], ordinal: number): string =>
  `${messageId} ${kind} ${ordinal}`;

/**
 * Adds a chunk to its draft. If text is missing between them, as for a page that opened late, the draft starts again.
 */
export function withChunk(drafts: Draft[], { sessionId: _session, ...chunk }: TextChunk): Draft[] {
  const key = keyOfBlock(chunk.messageId, chunk.kind, chunk.ordinal);
  const known = drafts.find((draft) => draft.key === key);
  if (!known) return [...drafts, { ...chunk, key }].slice(-DRAFTS_KEPT);
  const kept = chunk.offset - known.offset;
  const isContiguous = kept >= 0 && kept <= known.text.length;
  const next = isContiguous ? { ...known, text: known.text.slice(0, kept) + chunk.text } : { ...chunk, key };
  return drafts.map((draft) => (draft === known ? next : draft));
}

/** Keeps the drafts whose final text may still arrive, because the session has neither moved on nor ended its turn. */
export function unfinishedDrafts(drafts: Draft[], shownKeys: Set<string>, events: TranscriptEvent[]): Draft[] {
  const idOf = ({ meta }: TranscriptEvent): string | undefined =>
    meta.kind === 'assistant' ? meta.messageId : undefined;
  const main = events.slice(-200).filter((event) => !event.subagent);
  return drafts.filter(({ key, messageId }) => {
    if (shownKeys.has(key)) return false;
    const lastOwn = main.findLastIndex((event) => idOf(event) === messageId);
    if (lastOwn === -1) return messageId === drafts.at(-1)?.messageId;
    return !main.slice(lastOwn + 1).some((event) => ['assistant', 'result', 'retry'].includes(event.meta.kind));
  });
}
