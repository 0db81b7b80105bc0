import type { TranscriptEvent } from '@/lib/views/sessions/events';
import type { TextChunk } from '@/lib/wire/typing';

export interface Draft extends Omit<TextChunk, 'sessionId'> {
  /** The final text gets the same, and so takes its place in the same element. */
  key: string;
}

const DRAFTS_KEPT = 6;

export const keyOfBlock = (messageId: string, kind: TextChunk['kind'], ordinal: number): string =>
  `${messageId} ${kind} ${ordinal}`;

/** A piece that does not meet what is in hand, as for a reader who came late, begins the draft anew. */
export function withPiece(drafts: Draft[], { sessionId: _session, ...piece }: TextChunk): Draft[] {
  const key = keyOfBlock(piece.messageId, piece.kind, piece.ordinal);
  const known = drafts.find((draft) => draft.key === key);
  if (!known) return [...drafts, { ...piece, key }].slice(-DRAFTS_KEPT);
  const kept = piece.offset - known.offset;
  const meets = kept >= 0 && kept <= known.text.length;
  const next = meets ? { ...known, text: known.text.slice(0, kept) + piece.text } : { ...piece, key };
  return drafts.map((draft) => (draft === known ? next : draft));
}

/** Those whose final text has not come, and still may: the session has not gone on to another message, or ended its turn. */
export function unfinished(drafts: Draft[], shownKeys: Set<string>, events: TranscriptEvent[]): Draft[] {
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
