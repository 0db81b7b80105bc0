import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { type Change, EVERYTHING } from '@/lib/live/change';
import { PING_MS } from '@/lib/live/intervals';
import { refresher } from './refresher';
import { useRoleCheck } from './rights';
import { useWantedFeed } from './use-feed';

export type Connection = 'connecting' | 'live' | 'lost';

const RECONNECT_MS = 2000;

/** Keeps every query on the page up to date. */
export function useLive(): Connection {
  const client = useQueryClient();
  const [connection, setConnection] = useState<Connection>('connecting');

  const refresh = useMemo(() => refresher(client), [client]);
  const feed = useWantedFeed();
  const checkRole = useRoleCheck();

  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;

    const disconnect = (): void => {
      source?.close();
      window.clearTimeout(timer);
    };
    const handleLoss = (): void => {
      disconnect();
      setConnection('lost');
      feed?.onLoss();
      // The server ends a stream when its reader's role changes.
      checkRole();
      timer = window.setTimeout(connect, RECONNECT_MS);
    };
    const expectPing = (): void => {
      window.clearTimeout(timer);
      timer = window.setTimeout(handleLoss, 2.5 * PING_MS);
    };
    const connect = (): void => {
      disconnect();
      // A browser allows six connections to a host, and background tabs would use them all up.
      if (document.hidden) return;
      source = new EventSource(`/api/v1${feed?.path ?? '/live'}`);
      source.addEventListener('open', () => {
        setConnection('live');
        void refresh(EVERYTHING);
      });
      source.addEventListener('change', ({ data }) => {
        expectPing();
        void refresh(JSON.parse(data) as Change);
      });
      if (feed) source.addEventListener(feed.kind, ({ data }) => feed.onData(JSON.parse(data)));
      source.addEventListener('ping', expectPing);
      source.addEventListener('error', handleLoss);
      expectPing();
    };

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [refresh, feed, checkRole]);

  return connection;
}
