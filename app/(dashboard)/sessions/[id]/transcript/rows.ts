// The tree of entries as the flat list that is drawn, of which only a screenful exists at a time.

import { answerIn, isLaunchReceipt } from '@/lib/stream/subagent-text';
import type { Draft } from './drafts';
import type { CallEntry, Entry } from './entries';

export type Row =
  | { type: 'entry'; key: string; depth: number; entry: Entry; isOpen: boolean }
  /** A subagent's answer, which follows its work. */
  | { type: 'report'; key: string; depth: number; entry: Entry & { type: 'call' } }
  | { type: 'draft'; key: string; depth: number; draft: Draft; isOpen: boolean };

export interface Folding {
  /** What the reader has opened or closed. */
  choices: Map<string, boolean>;
  linkedKey: string | null;
  isLive: boolean;
}

const isOf = (entry: Entry, key: string | null): boolean =>
  entry.event.key === key || (entry.type === 'call' && entry.result?.event.key === key);

const holds = (entry: Entry, key: string | null): boolean =>
  isOf(entry, key) || (entry.type === 'call' && entry.children.some((child) => holds(child, key)));

function isOpen(entry: Entry, { choices, linkedKey, isLive }: Folding): boolean {
  const chosen = choices.get(entry.key);
  if (chosen !== undefined || (linkedKey !== null && holds(entry, linkedKey))) return chosen ?? true;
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

export function rowsOf(entries: Entry[], folding: Folding, depth = 0): Row[] {
  return entries.flatMap((entry): Row[] => {
    // A subagent whose call lies before the loaded stretch is still set in.
    const own = {
      type: 'entry',
      key: entry.key,
      depth: depth || Number(entry.event.subagent !== undefined),
      entry,
      isOpen: isOpen(entry, folding),
    } as const;
    if (entry.type !== 'call' || !own.isOpen || entry.children.length === 0) return [own];
    const report: Row[] = hasMoreToReport(entry)
      ? [{ type: 'report', key: `${entry.key} report`, depth: own.depth + 1, entry }]
      : [];
    return [own, ...rowsOf(entry.children, folding, own.depth + 1), ...report];
  });
}

/** An event that has no row of its own, such as an `init`, is shown by the next that has. */
export function indexOfEvent(rows: Row[], key: string, seq: number): number {
  const own = rows.findIndex((row) => row.type === 'entry' && isOf(row.entry, key));
  const next = own !== -1 ? own : rows.findIndex((row) => row.type === 'entry' && row.entry.event.seq >= seq);
  return next !== -1 ? next : rows.length - 1;
}
