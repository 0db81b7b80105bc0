// Holds a window of consecutive events of a session, which grows at whichever end the user scrolls to.
import { keepPreviousData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useCallback, useRef } from 'react';
import { api } from '@/app/_data/api';
import { type Params, sessionPath, withParams } from '@/lib/base/paths';
import type { EventPage } from '@/lib/views/sessions/events';

export type ScrollTarget = 'start' | 'end' | { key: string };
export type Edge = 'earlier' | 'later';

/** Raising `loadCount` loads the window again, even if the target is the same. */
export interface WindowRequest {
  target: ScrollTarget;
  loadCount: number;
}

export interface EventWindow {
  query: UseQueryResult<EventPage>;
  extend(edge: Edge): void;
}

type Load = (params: Params) => Promise<EventPage>;

const PAGE_SIZE = 200;

/** The window is reloaded at this size, so that following a run for hours does not fill the memory. */
const MAX_EVENTS_WHILE_FOLLOWING = 2000;

const paramsOf = (target: ScrollTarget): Params =>
  target === 'start' ? {} : target === 'end' ? { before: 'end' } : { around: target.key };

/** Adds a page at one end. It returns undefined if the server has since changed or moved the loaded events. */
async function extended(loaded: EventPage, edge: Edge, load: Load): Promise<EventPage | undefined> {
  const page = await load(edge === 'earlier' ? { before: loaded.previousCursor } : { cursor: loaded.resumeCursor });
  if (page.revision !== loaded.revision) return undefined;
  if (edge === 'earlier')
    return { ...loaded, items: [...page.items, ...loaded.items], previousCursor: page.previousCursor };
  return page.items.length === 0
    ? loaded
    : { ...page, items: [...loaded.items, ...page.items], previousCursor: loaded.previousCursor };
}

/** `visibleTarget` says what is on screen, so that the window can be loaded again around it. */
export function useEventWindow(
  sessionId: string,
  tool: string | null,
  request: WindowRequest,
  visibleTarget: () => ScrollTarget,
): EventWindow {
  const client = useQueryClient();
  const requestedEdges = useRef(new Set<Edge>());
  const queryKey = ['events', sessionId, tool, request];

  const query = useQuery({
    queryKey,
    async queryFn({ signal }) {
      const load: Load = (params) =>
        api(withParams(`${sessionPath(sessionId)}/events`, { limit: PAGE_SIZE, tool, ...params }), { signal });
      const edges = new Set(requestedEdges.current);
      requestedEdges.current.clear();
      let loaded = client.getQueryData<EventPage>(queryKey);
      if (!loaded) return load(paramsOf(request.target));
      if (loaded.items.length > MAX_EVENTS_WHILE_FOLLOWING && visibleTarget() === 'end') return load(paramsOf('end'));
      if (edges.has('earlier') && loaded.previousCursor) loaded = await extended(loaded, 'earlier', load);
      if (loaded && (edges.has('later') || loaded.nextCursor === null)) loaded = await extended(loaded, 'later', load);
      return loaded ?? load(paramsOf(visibleTarget()));
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
    meta: { sessionId },
  });

  const { refetch } = query;
  const extend = useCallback(
    (edge: Edge) => {
      requestedEdges.current.add(edge);
      void refetch({ cancelRefetch: false });
    },
    [refetch],
  );
  return { query, extend };
}
