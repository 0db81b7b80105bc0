import type { Query, QueryClient } from '@tanstack/react-query';
import { type Change, EVERYTHING } from '@/lib/live/change';
import { COSTLY_GAP_MS, REFRESH_GAP_MS } from '@/lib/live/intervals';

function isAffectedBy(changes: Change[], { meta }: Query): boolean {
  if (meta?.hasOwnStream) return changes.includes(EVERYTHING);
  if (meta?.ignoresSessions) return changes.some(({ other }) => other);
  const { sessionId } = meta ?? {};
  return typeof sessionId !== 'string' || changes.some(({ sessionIds }) => sessionIds?.includes(sessionId) ?? true);
}

/** Refreshes one round at a time, so that a busy fleet cannot pile up requests and the last change is never missed. */
export function refresher(client: QueryClient): (change: Change) => Promise<void> {
  let waiting: Change[] = [];
  let isRefreshing = false;
  const deferred = new WeakSet<Query>();

  /** A costly query that was refreshed recently is scheduled for later instead. */
  function isDue(query: Query): boolean {
    const wait = query.meta?.isCostly ? query.state.dataUpdatedAt + COSTLY_GAP_MS - Date.now() : 0;
    if (wait > 0 && !deferred.has(query)) {
      deferred.add(query);
      setTimeout(() => {
        deferred.delete(query);
        void client.invalidateQueries({ queryKey: query.queryKey, exact: true });
      }, wait);
    }
    return wait <= 0 && !deferred.has(query);
  }

  return async (change) => {
    waiting.push(change);
    if (isRefreshing) return;
    isRefreshing = true;
    while (waiting.length > 0) {
      // A request in progress may have been answered before the change, so it must finish before the refresh starts.
      await client.refetchQueries({ fetchStatus: 'fetching' }, { cancelRefetch: false });
      const changes = waiting;
      waiting = [];
      const gap = new Promise((resolve) => setTimeout(resolve, REFRESH_GAP_MS));
      await Promise.all([
        client.invalidateQueries({ predicate: (query) => isAffectedBy(changes, query) && isDue(query) }),
        gap,
      ]);
    }
    isRefreshing = false;
  };
}
