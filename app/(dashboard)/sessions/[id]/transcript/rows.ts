// Flattens the tree of entries into rows, so that the list can render only those that are on screen.

import type { Draft } from './drafts';
import { type CallEntry, type Entry, reportOf } from './entries';

export type Row =
  | { type: 'entry'; key: string; depth: number; entry: Entry; isOpen: boolean }
  | { type: 'draft'; key: string; depth: number; draft: Draft; isOpen: boolean; isCutShort: boolean };

export interface OpenState {
  /** Holds whether the user has opened (true) or closed (false) an entry, by its key. */
  toggled: Map<string, boolean>;
  /** Holds the keys of the rows that the list had until now. */
  shownKeys: Set<string>;
  linkedKey: string | null;
  isLive: boolean;
}

export const showsEvent = (entry: Entry, key: string | null): boolean =>
  entry.event.key === key || (entry.type === 'call' && entry.result?.event.key === key);

const containsEvent = (entry: Entry, key: string | null): boolean =>
  showsEvent(entry, key) || (entry.type === 'call' && entry.children.some((child) => containsEvent(child, key)));

const hasShownWork = ({ key, children }: CallEntry, shownKeys: Set<string>): boolean =>
  shownKeys.has(`${key} report`) ||
  children.some((child) => shownKeys.has(child.key) || (child.type === 'call' && hasShownWork(child, shownKeys)));

function isOpen(entry: Entry, { toggled, shownKeys, linkedKey, isLive }: OpenState): boolean {
  const chosen = toggled.get(entry.key);
  if (chosen !== undefined || (linkedKey !== null && containsEvent(entry, linkedKey))) return chosen ?? true;
  if (entry.type !== 'call') return false;
  // Only the user closes a subagent, because the rows that it would hide may be the ones that they are reading.
  if (hasShownWork(entry, shownKeys)) return true;
  const { result, children, abandoned } = entry;
  return result ? result.isError && result.text !== undefined : isLive && !abandoned && children.length > 0;
}

export function rowsOf(entries: Entry[], openState: OpenState, depth = 0): Row[] {
  return entries.flatMap((entry): Row[] => {
    // A subagent's entry is indented even if the call that started it is not loaded.
    const own = {
      type: 'entry',
      key: entry.key,
      depth: depth || Number(entry.event.subagent !== undefined) + Number(entry.type === 'report'),
      entry,
      isOpen: isOpen(entry, openState),
    } as const;
    if (entry.type !== 'call' || !own.isOpen || entry.children.length === 0) return [own];
    return [own, ...rowsOf([...entry.children, ...reportOf(entry)], openState, own.depth + 1)];
  });
}

/** An event with no row of its own, such as an `init`, leads to the next row. */
export function indexOfEvent(rows: Row[], key: string, seq: number): number {
  const own = rows.findIndex((row) => row.type === 'entry' && showsEvent(row.entry, key));
  const next = own !== -1 ? own : rows.findIndex((row) => row.type === 'entry' && row.entry.event.seq >= seq);
  return next !== -1 ? next : rows.length - 1;
}

const isEnding = ({ type, event: { meta } }: Entry): boolean =>
  type === 'marker' && (meta.kind === 'exit' || meta.kind === 'control');

/** Adds the drafts at the end or, once the run is over, in front of the markers that say how it ended. */
export function withDrafts(rows: Row[], drafts: Row[], isLive: boolean): Row[] {
  if (drafts.length === 0) return rows;
  const end = isLive ? rows.length : rows.findLastIndex((row) => row.type === 'entry' && !isEnding(row.entry)) + 1;
  return rows.toSpliced(end, 0, ...drafts);
}
