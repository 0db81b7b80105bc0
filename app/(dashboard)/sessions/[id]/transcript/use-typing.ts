import { useEffect, useState } from 'react';
import { useFeed } from '@/app/_data/use-feed';
import { sessionPath } from '@/lib/base/paths';
import type { TextChunk } from '@/lib/wire/typing';
import { type Draft, withChunk } from './drafts';

/** Returns the text that the model is writing now, from the live stream. */
export function useTyping(sessionId: string, isLive: boolean): Draft[] {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  useFeed<TextChunk>(isLive ? `${sessionPath(sessionId)}/live` : undefined, 'piece', (chunk) =>
    setDrafts((known) => withChunk(known, chunk)),
  );
  // What a killed run left half written stays until another run resumes the session.
  useEffect(() => {
    if (isLive) setDrafts([]);
  }, [isLive]);
  return drafts;
}
