import { useState } from 'react';
import { useFeed } from '@/app/_data/use-feed';
import { sessionPath } from '@/lib/base/paths';
import type { TextChunk } from '@/lib/wire/typing';
import { type Draft, withPiece } from './drafts';

/** The text that the session is writing just now. */
export function useTyping(sessionId: string, isLive: boolean): Draft[] {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  useFeed<TextChunk>(isLive ? `${sessionPath(sessionId)}/live` : undefined, 'piece', (piece) =>
    setDrafts((known) => withPiece(known, piece)),
  );
  return drafts;
}
