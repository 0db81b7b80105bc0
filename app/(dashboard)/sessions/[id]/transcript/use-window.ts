// Holds one unbroken stretch of a session's events, which grows at whichever end the reader nears.
import { keepPreviousData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useCallback, useRef } from 'react';
import { api } from '@/app/_data/api';
import { type Params, sessionPath, withParams } from '@/lib/base/paths';
import type { EventPage } from '@/lib/views/sessions/events';

export type Place = 'start' | 'end' | { key: string };
export type Edge = 'earlier' | 'later';

/** A new `visit` loads the place afresh, even if it is the one that was asked for last. */
export interface Anchor {
  place: Place;
  visit: number;
}

export interface EventWindow {
  query: UseQueryResult<EventPage>;
  extend(edge: Edge): void;
}

type Load = (params: Params) => Promise<EventPage>;

const PAGE_SIZE = 200;

/** A reader who follows a run for hours is not to hold all of it. */
const MOST_WHILE_FOLLOWING = 2000;

const paramsOf = (place: Place): Params =>
  place === 'start' ? {} : place === 'end' ? { before: 'end' } : { around: place.key };

/** Undefined if the server has since changed or moved events that are in hand. */
async function extended(have: EventPage, edge: Edge, load: Load): Promise<EventPage | undefined> {
  const page = await load(edge === 'earlier' ? { before: have.previousCursor } : { cursor: have.resumeCursor });
  if (page.revision !== have.revision) return undefined;
  if (edge === 'earlier')
    return { ...have, items: [...page.items, ...have.items], previousCursor: page.previousCursor };
  return page.items.length === 0
    ? have
    : { ...page, items: [...have.items, ...page.items], previousCursor: have.previousCursor };
}

/** `placeNow` tells where the reader is, for when the stretch must be loaded again. */
export function useWindow(sessionId: string, tool: string | null, anchor: Anchor, placeNow: () => Place): EventWindow {
  const client = useQueryClient();
  const wishes = useRef(new Set<Edge>());
  const queryKey = ['events', sessionId, tool, anchor];

  const query = useQuery({
    queryKey,
    async queryFn({ signal }) {
      const load: Load = (params) =>
        api(withParams(`${sessionPath(sessionId)}/events`, { limit: PAGE_SIZE, tool, ...params }), { signal });
      const wished = new Set(wishes.current);
      wishes.current.clear();
      let have = client.getQueryData<EventPage>(queryKey);
      if (!have) return load(paramsOf(anchor.place));
      if (have.items.length > MOST_WHILE_FOLLOWING && placeNow() === 'end') return load(paramsOf('end'));
      if (wished.has('earlier') && have.previousCursor) have = await extended(have, 'earlier', load);
      if (have && (wished.has('later') || have.nextCursor === null)) have = await extended(have, 'later', load);
      return have ?? load(paramsOf(placeNow()));
    },
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
    meta: { sessionId },
  });

  const { refetch } = query;
  const extend = useCallback(
    (edge: Edge) => {
      wishes.current.add(edge);
      void refetch({ cancelRefetch: false });
    },
    [refetch],
  );
  return { query, extend };
}
