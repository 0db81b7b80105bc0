import type { Query, QueryClient } from '@tanstack/react-query';
import type { Change } from '@/lib/live/bus';
import { COSTLY_GAP_MS, REFRESH_GAP_MS } from '@/lib/live/pace';

export const EVERYTHING: Change = { sessionIds: null, other: true };

/** A costly query that is not refreshed now is refreshed by its own timer. */
function concerns(changes: Change[], { meta, state }: Query): boolean {
  if (meta?.isCostly && Date.now() - state.dataUpdatedAt < COSTLY_GAP_MS) return false;
  if (meta?.hasOwnStream) return changes.includes(EVERYTHING);
  if (meta?.ignoresSessions) return changes.some(({ other }) => other);
  const { sessionId } = meta ?? {};
  return typeof sessionId !== 'string' || changes.some(({ sessionIds }) => sessionIds?.includes(sessionId) ?? true);
}

/** Refreshes one round at a time, so that a busy fleet cannot pile up requests and the last change is never missed. */
export function refresher(client: QueryClient): (change: Change) => Promise<void> {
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
