// Holds the state of the transcript: its rows, which are open, and where a link, a jump or a live run scrolls it to.
import { useQueryState } from 'nuqs';
import { type RefObject, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import { unfinishedDrafts } from './drafts';
import { buildEntryTree, type EntryTree } from './entries';
import { locateMatch, type Match, type RowMatch } from './matches';
import { indexOfEvent, type Row, rowsOf, withDrafts } from './rows';
import { useEventParam } from './use-event-param';
import { type EventWindow, type ScrollTarget, useEventWindow, type WindowRequest } from './use-event-window';
import type { ScrollRequest } from './use-scroll-request';
import { useTyping } from './use-typing';

export interface TranscriptState extends EventWindow {
  events: TranscriptEvent[];
  unknown: EntryTree['unknown'];
  rows: Row[];
  /** Retention has dropped every event. */
  isDropped: boolean;
  currentKey?: string;
  /** This is the match that Find last went to, and where it is shown. */
  match?: Match;
  rowMatch?: RowMatch;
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
  goToMatch(match: Match): void;
}

const NO_EVENTS: TranscriptEvent[] = [];

const hasOpenCall = (rows: Row[], eventKey: string): boolean =>
  rows.some(
    (row) =>
      row.type === 'entry' &&
      row.entry.type === 'call' &&
      row.entry.event.key === eventKey &&
      !row.entry.result &&
      !row.entry.abandoned,
  );

export function useTranscript({ id, live, status, runs, droppedUpTo }: SessionDetail): TranscriptState {
  const [linkedKey, setLinkedKey] = useEventParam((key) => goTo({ key }));
  const [tool, setToolParam] = useQueryState('tool');
  const [request, setRequest] = useState<WindowRequest>({
    target: linkedKey ? { key: linkedKey } : live ? 'end' : 'start',
    loadCount: 0,
  });
  const [isFollowing, setFollowing] = useState(request.target === 'end');
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const [pendingTarget, setPendingTarget] = useState<ScrollTarget | undefined>(request.target);
  const [scrollRequest, setScrollRequest] = useState<ScrollRequest>();
  const [match, setMatch] = useState<Match>();
  const shownKeys = useRef(new Set<string>());
  const topRow = useRef<Row>(undefined);

  const visibleTarget = (): ScrollTarget =>
    isFollowing ? 'end' : topRow.current?.type === 'entry' ? { key: topRow.current.entry.event.key } : request.target;
  const { query, extend } = useEventWindow(id, tool, request, visibleTarget);
  const events = query.data?.items ?? NO_EVENTS;
  const { entries, unknown } = useMemo(() => buildEntryTree(events, runs), [events, runs]);
  const finalRows = useMemo(
    () => rowsOf(entries, { toggled, shownKeys: shownKeys.current, linkedKey, isLive: live }),
    [entries, toggled, linkedKey, live],
  );
  const finalKeys = useMemo(() => new Set(finalRows.map(({ key }) => key)), [finalRows]);
  useLayoutEffect(() => {
    shownKeys.current = finalKeys;
  }, [finalKeys]);

  const drafts = useTyping(id, live);
  const isCutShort = !live && status !== 'succeeded';
  const showsDrafts = tool === null && query.data?.nextCursor === null && (live || isCutShort || query.isFetching);
  const rows = useMemo(() => {
    const draftRows = (showsDrafts ? unfinishedDrafts(drafts, finalKeys, events) : []).map(
      (draft): Row => ({
        type: 'draft',
        key: draft.key,
        depth: 0,
        draft,
        isOpen: toggled.get(draft.key) ?? false,
        isCutShort,
      }),
    );
    return withDrafts(finalRows, draftRows, live);
  }, [finalRows, finalKeys, drafts, showsDrafts, isCutShort, live, events, toggled]);

  const linked = events.find(({ key }) => key === linkedKey);
  const located = useMemo(() => match && locateMatch(finalRows, match), [finalRows, match]);
  const rowMatch = located?.at;
  const currentKey = rowMatch?.rowKey ?? (linked && rows[indexOfEvent(rows, linked.key, linked.seq)]?.key);
  const load = (target: ScrollTarget): void => setRequest({ target, loadCount: request.loadCount + 1 });

  function goTo(target: ScrollTarget): void {
    const key = typeof target === 'string' ? null : target.key;
    const isInWindow = key
      ? events.some((event) => event.key === key)
      : (target === 'start' ? query.data?.previousCursor : query.data?.nextCursor) === null;
    if (key) setToggled(new Map([...toggled].filter(([, isOpen]) => isOpen)));
    if (!isInWindow) load(target);
    setLinkedKey(key);
    setFollowing(target === 'end');
    setMatch(undefined);
    setPendingTarget(target);
  }

  const isLoaded = query.data !== undefined && !query.isPlaceholderData;
  // A match in a call's result leads to the call, and a long subagent's result is several pages later.
  const lacksResult =
    linked &&
    located?.isExact === false &&
    query.data?.nextCursor != null &&
    !query.isError &&
    hasOpenCall(rows, linked.key);
  useEffect(() => {
    if (!pendingTarget || !isLoaded) return;
    if (typeof pendingTarget === 'object' && !linked && tool) return void setToolParam(null);
    if (lacksResult) return query.isFetching ? undefined : extend('later');
    if (pendingTarget !== 'end')
      setScrollRequest(pendingTarget === 'start' ? {} : { rowKey: currentKey, match: rowMatch });
    setPendingTarget(undefined);
  });

  return {
    query,
    extend,
    events,
    unknown,
    rows,
    isDropped: droppedUpTo > 0 && isLoaded && events.length === 0 && tool === null,
    currentKey,
    match,
    rowMatch,
    topRow,
    scrollRequest,
    tool,
    isFollowing,
    isLinkBroken: isLoaded && linkedKey !== null && !linked && !tool && query.data.previousCursor === null,
    currentSeq: () => linked?.seq ?? (topRow.current?.type === 'entry' ? topRow.current.entry.event.seq - 0.5 : 0),
    setFollowing,
    goTo,
    goToMatch(next) {
      goTo({ key: next.mark.key });
      setMatch(next);
    },
    setTool(chosen) {
      void setToolParam(chosen);
      setLinkedKey(null);
      setMatch(undefined);
      load(isFollowing ? 'end' : 'start');
      setPendingTarget(isFollowing ? 'end' : 'start');
    },
    toggle(key, isOpen) {
      setFollowing(false);
      setToggled(new Map(toggled).set(key, isOpen));
    },
  };
}
