// Where in a session the reader is, and how a link, a jump or a live run moves that.
import { useQueryState } from 'nuqs';
import { type RefObject, useEffect, useMemo, useRef, useState } from 'react';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import { unfinished } from './drafts';
import { type Arranged, arrange } from './entries';
import type { Move } from './row-list';
import { indexOfEvent, type Row, rowsOf } from './rows';
import { useTyping } from './use-typing';
import { type Anchor, type EventWindow, type Place, useWindow } from './use-window';

export interface Reader extends EventWindow {
  events: TranscriptEvent[];
  unknown: Arranged['unknown'];
  rows: Row[];
  currentKey?: string;
  topRow: RefObject<Row | undefined>;
  move?: Move;
  tool: string | null;
  isFollowing: boolean;
  isLinkBroken: boolean;
  /** The place after which the next mark is looked for. */
  seqNow(): number;
  setFollowing(isFollowing: boolean): void;
  setTool(tool: string | null): void;
  toggle(key: string, isOpen: boolean): void;
  goTo(place: Place): void;
}

const NO_EVENTS: TranscriptEvent[] = [];

export function useReader({ id, live, runs }: SessionDetail): Reader {
  const [linkedKey, setLinkedKey] = useQueryState('event', { history: 'replace' });
  const [tool, setToolParam] = useQueryState('tool');
  const [anchor, setAnchor] = useState<Anchor>({
    place: linkedKey ? { key: linkedKey } : live ? 'end' : 'start',
    visit: 0,
  });
  const [isFollowing, setFollowing] = useState(anchor.place === 'end');
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const [wanted, setWanted] = useState<Place | undefined>(anchor.place);
  const [move, setMove] = useState<Move>();
  const topRow = useRef<Row>(undefined);
  const leftKey = useRef<string | null>(null);

  const placeNow = (): Place =>
    isFollowing ? 'end' : topRow.current?.type === 'entry' ? { key: topRow.current.entry.event.key } : anchor.place;
  const { query, extend } = useWindow(id, tool, anchor, placeNow);
  const events = query.data?.items ?? NO_EVENTS;
  const { entries, unknown } = useMemo(() => arrange(events, runs), [events, runs]);
  const settled = useMemo(
    () => rowsOf(entries, { choices, linkedKey, isLive: live }),
    [entries, choices, linkedKey, live],
  );
  const drafts = useTyping(id, live);
  const showsDrafts = tool === null && query.data?.nextCursor === null && (live || query.isFetching);
  const rows = useMemo(() => {
    const open = showsDrafts ? unfinished(drafts, new Set(settled.map(({ key }) => key)), events) : [];
    return [
      ...settled,
      ...open.map(
        (draft): Row => ({ type: 'draft', key: draft.key, depth: 0, draft, isOpen: choices.get(draft.key) ?? false }),
      ),
    ];
  }, [settled, drafts, showsDrafts, events, choices]);

  const linked = events.find(({ key }) => key === linkedKey);
  const linkedIndex = linked && indexOfEvent(rows, linked.key, linked.seq);
  const load = (place: Place): void => setAnchor({ place, visit: anchor.visit + 1 });

  function goTo(place: Place): void {
    const key = typeof place === 'string' ? null : place.key;
    const isInHand = key
      ? events.some((event) => event.key === key)
      : (place === 'start' ? query.data?.previousCursor : query.data?.nextCursor) === null;
    if (key) setChoices(new Map([...choices].filter(([, isOpen]) => isOpen)));
    if (!isInHand) load(place);
    leftKey.current = linkedKey;
    void setLinkedKey(key);
    setFollowing(place === 'end');
    setWanted(place);
  }

  // The charts, and the browser's Back, change the link too.
  const [seenKey, setSeenKey] = useState(linkedKey);
  useEffect(() => {
    if (linkedKey === seenKey) return;
    setSeenKey(linkedKey);
    // While a jump is on its way, the router can show the old address once more.
    const isOwnDoing =
      wanted && (linkedKey === leftKey.current || (typeof wanted === 'object' && wanted.key === linkedKey));
    if (linkedKey && !isOwnDoing) goTo({ key: linkedKey });
  });

  const isLoaded = query.data !== undefined && !query.isPlaceholderData;
  useEffect(() => {
    if (!wanted || !isLoaded || (typeof wanted === 'object' && wanted.key !== linkedKey)) return;
    if (typeof wanted === 'object' && linkedIndex === undefined && tool) return void setToolParam(null);
    if (wanted !== 'end')
      setMove({ index: wanted === 'start' ? 0 : (linkedIndex ?? 0), align: wanted === 'start' ? 'start' : 'center' });
    setWanted(undefined);
  }, [wanted, isLoaded, linkedKey, linkedIndex, tool, setToolParam]);

  return {
    query,
    extend,
    events,
    unknown,
    rows,
    currentKey: linkedIndex === undefined ? undefined : rows[linkedIndex]?.key,
    topRow,
    move,
    tool,
    isFollowing,
    isLinkBroken: isLoaded && linkedKey !== null && !linked && !tool && query.data.previousCursor === null,
    seqNow: () => linked?.seq ?? (topRow.current?.type === 'entry' ? topRow.current.entry.event.seq - 0.5 : 0),
    setFollowing,
    goTo,
    setTool(chosen) {
      void setToolParam(chosen);
      void setLinkedKey(null);
      load(isFollowing ? 'end' : 'start');
      setWanted(isFollowing ? 'end' : 'start');
    },
    toggle(key, isOpen) {
      setFollowing(false);
      setChoices(new Map(choices).set(key, isOpen));
    },
  };
}
