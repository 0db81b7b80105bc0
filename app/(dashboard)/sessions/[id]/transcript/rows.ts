// Flattens the tree of entries into rows, so that the list can render only those that are on screen.

import { answerIn, isLaunchReceipt } from '@/lib/stream/subagent-text';
import type { Draft } from './drafts';
import type { CallEntry, Entry } from './entries';

export type Row =
  | { type: 'entry'; key: string; depth: number; entry: Entry; isOpen: boolean }
  /** A report is a subagent's answer, which is shown after its work. */
  | { type: 'report'; key: string; depth: number; entry: Entry & { type: 'call' } }
  | { type: 'draft'; key: string; depth: number; draft: Draft; isOpen: boolean };

export interface OpenState {
  /** Holds whether the user has opened (true) or closed (false) an entry, by its key. */
  toggled: Map<string, boolean>;
  linkedKey: string | null;
  isLive: boolean;
}

const showsEvent = (entry: Entry, key: string | null): boolean =>
  entry.event.key === key || (entry.type === 'call' && entry.result?.event.key === key);

const containsEvent = (entry: Entry, key: string | null): boolean =>
  showsEvent(entry, key) || (entry.type === 'call' && entry.children.some((child) => containsEvent(child, key)));

function isOpen(entry: Entry, { toggled, linkedKey, isLive }: OpenState): boolean {
  const chosen = toggled.get(entry.key);
  if (chosen !== undefined || (linkedKey !== null && containsEvent(entry, linkedKey))) return chosen ?? true;
  if (entry.type !== 'call') return false;
  const { result, children, abandoned } = entry;
  return result ? result.isError && result.text !== undefined : isLive && !abandoned && children.length > 0;
}

function hasMoreToReport({ result, children }: CallEntry): boolean {
  if (result?.text === undefined) return result !== undefined;
  const last = children.at(-1);
  return (
    !isLaunchReceipt(result.text) && !(last?.type === 'answer' && last.text?.trim() === answerIn(result.text).trim())
  );
}

export function rowsOf(entries: Entry[], openState: OpenState, depth = 0): Row[] {
  return entries.flatMap((entry): Row[] => {
    // A subagent's entry is indented even if the call that started it is not loaded.
    const own = {
      type: 'entry',
      key: entry.key,
      depth: depth || Number(entry.event.subagent !== undefined),
      entry,
      isOpen: isOpen(entry, openState),
    } as const;
    if (entry.type !== 'call' || !own.isOpen || entry.children.length === 0) return [own];
    const report: Row[] = hasMoreToReport(entry)
      ? [{ type: 'report', key: `${entry.key} report`, depth: own.depth + 1, entry }]
      : [];
    return [own, ...rowsOf(entry.children, openState, own.depth + 1), ...report];
  });
}

/** An event with no row of its own, such as an `init`, leads to the next row. */
export function indexOfEvent(rows: Row[], key: string, seq: number): number {
  const own = rows.findIndex((row) => row.type === 'entry' && showsEvent(row.entry, key));
  const next = own !== -1 ? own : rows.findIndex((row) => row.type === 'entry' && row.entry.event.seq >= seq);
  return next !== -1 ? next : rows.length - 1;
}
