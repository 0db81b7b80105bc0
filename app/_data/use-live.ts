import { type Query, type QueryClient, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Change } from '@/lib/live/bus';
import { COSTLY_GAP_MS, PING_MS, REFRESH_GAP_MS } from '@/lib/live/pace';

export type Connection = 'connecting' | 'live' | 'lost';

const RECONNECT_MS = 2000;
const EVERYTHING: Change = { sessionIds: null, other: true };

/** A costly query that is not refreshed now is refreshed by its own timer. */
function concerns(changes: Change[], { meta, state }: Query): boolean {
  if (meta?.isCostly && Date.now() - state.dataUpdatedAt < COSTLY_GAP_MS) return false;
  if (meta?.hasOwnStream) return changes.includes(EVERYTHING);
  if (meta?.ignoresSessions) return changes.some(({ other }) => other);
  const { sessionId } = meta ?? {};
  return typeof sessionId !== 'string' || changes.some(({ sessionIds }) => sessionIds?.includes(sessionId) ?? true);
}

/** Refreshes one round at a time, so that a busy fleet cannot pile up requests and the last change is never missed. */
function refresher(client: QueryClient): (change: Change) => Promise<void> {
  let waiting: Change[] = [];
  let isRefreshing = false;
  return async (change) => {
    waiting.push(change);
    if (isRefreshing) return;
    isRefreshing = true;
    while (waiting.length > 0) {
      // A request that is already out may have been answered before the change.
      await client.refetchQueries({ fetchStatus: 'fetching' }, { cancelRefetch: false });
      const changes = waiting;
      waiting = [];
      const gap = new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
      await Promise.all([client.invalidateQueries({ predicate: (query) => concerns(changes, query) }), gap]);
    }
    isRefreshing = false;
  };
}

/** Keeps every query on the page up to date. */
export function useLive(): Connection {
  const client = useQueryClient();
  const [connection, setConnection] = useState<Connection>('connecting');

  useEffect(() => {
    const refresh = refresher(client);
    let source: EventSource | undefined;
    let timer: number | undefined;

    const disconnect = (): void => {
      source?.close();
      window.clearTimeout(timer);
    };
    const lose = (): void => {
      disconnect();
      setConnection('lost');
      timer = window.setTimeout(connect, RECONNECT_MS);
    };
    const expectPing = (): void => {
      window.clearTimeout(timer);
      timer = window.setTimeout(lose, 2.5 * PING_MS);
    };
    const connect = (): void => {
      disconnect();
      // A browser allows six connections to a host, and background tabs would use them all up.
      if (document.hidden) return;
      source = new EventSource('/api/v1/live');
      source.addEventListener('open', () => {
        setConnection('live');
        void refresh(EVERYTHING);
      });
      source.addEventListener('change', ({ data }) => {
        expectPing();
        void refresh(JSON.parse(data) as Change);
      });
      source.addEventListener('ping', expectPing);
      source.addEventListener('error', lose);
      expectPing();
    };

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [client]);

  return connection;
}
