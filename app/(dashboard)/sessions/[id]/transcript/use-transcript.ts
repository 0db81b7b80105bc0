// Holds the state of the transcript: its rows, which are open, and where a link, a jump or a live run scrolls it to.
import { useQueryState } from 'nuqs';
import { type RefObject, useEffect, useMemo, useRef, useState } from 'react';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import { unfinishedDrafts } from './drafts';
import { buildEntryTree, type EntryTree } from './entries';
import type { ScrollRequest } from './row-list';
import { indexOfEvent, type Row, rowsOf } from './rows';
import { type EventWindow, type ScrollTarget, useEventWindow, type WindowRequest } from './use-event-window';
import { useTyping } from './use-typing';

export interface TranscriptState extends EventWindow {
  events: TranscriptEvent[];
  unknown: EntryTree['unknown'];
  rows: Row[];
  currentKey?: string;
  topRow: RefObject<Row | undefined>;
  scrollRequest?: ScrollRequest;
  tool: string | null;
  isFollowing: boolean;
  isLinkBroken: boolean;
  /** Returns the position in the session from which the next match or error is looked for. */
  currentSeq(): number;
  setFollowing(isFollowing: boolean): void;
  setTool(tool: string | null): void;
  toggle(key: string, isOpen: boolean): void;
  goTo(target: ScrollTarget): void;
}

const NO_EVENTS: TranscriptEvent[] = [];

export function useTranscript({ id, live, runs }: SessionDetail): TranscriptState {
  const [linkedKey, setLinkedKey] = useQueryState('event', { history: 'replace' });
  const [tool, setToolParam] = useQueryState('tool');
  const [request, setRequest] = useState<WindowRequest>({
    target: linkedKey ? { key: linkedKey } : live ? 'end' : 'start',
    loadCount: 0,
  });
  const [isFollowing, setFollowing] = useState(request.target === 'end');
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const [pendingTarget, setPendingTarget] = useState<ScrollTarget | undefined>(request.target);
  const [scrollRequest, setScrollRequest] = useState<ScrollRequest>();
  const topRow = useRef<Row>(undefined);
  const previousKey = useRef<string | null>(null);

  const visibleTarget = (): ScrollTarget =>
    isFollowing ? 'end' : topRow.current?.type === 'entry' ? { key: topRow.current.entry.event.key } : request.target;
  const { query, extend } = useEventWindow(id, tool, request, visibleTarget);
  const events = query.data?.items ?? NO_EVENTS;
  const { entries, unknown } = useMemo(() => buildEntryTree(events, runs), [events, runs]);
  const finalRows = useMemo(
    () => rowsOf(entries, { toggled, linkedKey, isLive: live }),
    [entries, toggled, linkedKey, live],
  );
  const drafts = useTyping(id, live);
  const showsDrafts = tool === null && query.data?.nextCursor === null && (live || query.isFetching);
  const rows = useMemo(() => {
    const open = showsDrafts ? unfinishedDrafts(drafts, new Set(finalRows.map(({ key }) => key)), events) : [];
    return [
      ...finalRows,
      ...open.map(
        (draft): Row => ({ type: 'draft', key: draft.key, depth: 0, draft, isOpen: toggled.get(draft.key) ?? false }),
      ),
    ];
  }, [finalRows, drafts, showsDrafts, events, toggled]);

  const linked = events.find(({ key }) => key === linkedKey);
  const linkedIndex = linked && indexOfEvent(rows, linked.key, linked.seq);
  const load = (target: ScrollTarget): void => setRequest({ target, loadCount: request.loadCount + 1 });

  function goTo(target: ScrollTarget): void {
    const key = typeof target === 'string' ? null : target.key;
    const isInWindow = key
      ? events.some((event) => event.key === key)
      : (target === 'start' ? query.data?.previousCursor : query.data?.nextCursor) === null;
    if (key) setToggled(new Map([...toggled].filter(([, isOpen]) => isOpen)));
    if (!isInWindow) load(target);
    previousKey.current = linkedKey;
    void setLinkedKey(key);
    setFollowing(target === 'end');
    setPendingTarget(target);
  }

  // The charts and the browser's Back button also change the `event` parameter.
  const [seenKey, setSeenKey] = useState(linkedKey);
  useEffect(() => {
    if (linkedKey === seenKey) return;
    setSeenKey(linkedKey);
    // While a jump is loading, the router can briefly show the previous URL again.
    const isFromJump =
      pendingTarget &&
      (linkedKey === previousKey.current || (typeof pendingTarget === 'object' && pendingTarget.key === linkedKey));
    if (linkedKey && !isFromJump) goTo({ key: linkedKey });
  });

  const isLoaded = query.data !== undefined && !query.isPlaceholderData;
  useEffect(() => {
    if (!pendingTarget || !isLoaded || (typeof pendingTarget === 'object' && pendingTarget.key !== linkedKey)) return;
    if (typeof pendingTarget === 'object' && linkedIndex === undefined && tool) return void setToolParam(null);
    if (pendingTarget !== 'end')
      setScrollRequest({
        index: pendingTarget === 'start' ? 0 : (linkedIndex ?? 0),
        align: pendingTarget === 'start' ? 'start' : 'center',
      });
    setPendingTarget(undefined);
  }, [pendingTarget, isLoaded, linkedKey, linkedIndex, tool, setToolParam]);

  return {
    query,
    extend,
    events,
    unknown,
    rows,
    currentKey: linkedIndex === undefined ? undefined : rows[linkedIndex]?.key,
    topRow,
    scrollRequest,
    tool,
    isFollowing,
    isLinkBroken: isLoaded && linkedKey !== null && !linked && !tool && query.data.previousCursor === null,
    currentSeq: () => linked?.seq ?? (topRow.current?.type === 'entry' ? topRow.current.entry.event.seq - 0.5 : 0),
    setFollowing,
    goTo,
    setTool(chosen) {
      void setToolParam(chosen);
      void setLinkedKey(null);
      load(isFollowing ? 'end' : 'start');
      setPendingTarget(isFollowing ? 'end' : 'start');
    },
    toggle(key, isOpen) {
      setFollowing(false);
      setToggled(new Map(toggled).set(key, isOpen));
    },
  };
}
