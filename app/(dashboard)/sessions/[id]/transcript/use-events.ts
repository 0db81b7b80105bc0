import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { api } from '@/app/_data/api';
import { sessionPath, withParams } from '@/lib/paths';
import type { EventPage, TranscriptEvent } from '@/lib/sessions/read/events';

export interface LoadedEvents {
  events: TranscriptEvent[];
  revision: number;
  resumeCursor?: string;
  hasMore: boolean;
}

const PAGE_SIZE = 200;
const NOTHING: LoadedEvents = { events: [], revision: -1, hasMore: true };

/** Fetches only what follows the events in hand, unless the server has since changed or moved some of those. */
async function extend(
  sessionId: string,
  start: LoadedEvents,
  wanted: number,
  signal: AbortSignal,
): Promise<LoadedEvents> {
  let loaded = start;
  do {
    const page = await api<EventPage>(
      withParams(`${sessionPath(sessionId)}/events`, { limit: PAGE_SIZE, cursor: loaded.resumeCursor }),
      { signal },
    );
    const { revision, resumeCursor, items, nextCursor } = page;
    if (loaded.resumeCursor !== undefined && revision !== loaded.revision) loaded = NOTHING;
    else if (loaded.events.length >= wanted) return { ...loaded, hasMore: items.length > 0 };
    else loaded = { events: [...loaded.events, ...items], revision, resumeCursor, hasMore: nextCursor !== null };
  } while (loaded.hasMore);
  return loaded;
}

/** The first `wanted` events or so, kept up to date. */
export function useEvents(sessionId: string, wanted: number): UseQueryResult<LoadedEvents> {
  const client = useQueryClient();
  const inHand = (): LoadedEvents | undefined =>
    client
      .getQueriesData<LoadedEvents>({ queryKey: ['events', sessionId] })
      .flatMap(([, data]) => data ?? [])
      .sort((a, b) => b.revision - a.revision || b.events.length - a.events.length)[0];
  return useQuery({
    queryKey: ['events', sessionId, wanted],
    queryFn: ({ signal }) => extend(sessionId, inHand() ?? NOTHING, wanted, signal),
    placeholderData: (previous) => previous,
    meta: { sessionId },
  });
}
