import { useEffect, useState } from 'react';
import { useIsVisible } from '@/app/_data/use-visible';
import { sessionPath } from '@/lib/paths';
import type { Piece } from '@/lib/wire/typing';
import { type Draft, withPiece } from './drafts';

const RECONNECT_MS = 2000;

/** The text that the session is writing just now. */
export function useTyping(sessionId: string, isLive: boolean): Draft[] {
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const isWanted = useIsVisible() && isLive;

  useEffect(() => {
    if (!isWanted) return;
    let source: EventSource;
    let timer: number | undefined;
    const connect = (): void => {
      source = new EventSource(`/api/v1${sessionPath(sessionId)}/typing`);
      source.addEventListener('piece', ({ data }) => setDrafts((known) => withPiece(known, JSON.parse(data) as Piece)));
      source.addEventListener('error', () => {
        source.close();
        timer = window.setTimeout(connect, RECONNECT_MS);
      });
    };
    connect();
    return () => {
      source.close();
      window.clearTimeout(timer);
    };
  }, [sessionId, isWanted]);

  return drafts;
}
