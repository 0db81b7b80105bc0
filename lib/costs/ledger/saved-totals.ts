import { hasFallen, riseOf, type SavedReport, type Share } from './shares';

/** The part of a session's history that it copied from other sessions. */
export interface Inheritance {
  /** The copied messages, oldest first. */
  messageIds: string[];
  /** The saved totals of the sessions that hold those messages too. */
  totals: SavedReport[];
}

export const NO_INHERITANCE: Inheritance = { messageIds: [], totals: [] };

const continuesTotal = (before: SavedReport, after: SavedReport): boolean =>
  before.counterId === after.counterId && !hasFallen(before.totals, after.totals);

/** Returns what each running total in a transcript added. A fork's first total counts from its parent's total. */
export function savedShares(reports: SavedReport[], inheritance: Inheritance): { at: number; shares: Share[] }[] {
  const copied = new Set(inheritance.messageIds);
  const forkPoint = inheritance.messageIds.at(-1);

  return reports.flatMap((report, index) => {
    if (report.afterMessageId !== undefined && copied.has(report.afterMessageId)) return [];
    const isForksFirst = index === 0 && forkPoint !== undefined;
    const candidates = isForksFirst
      ? inheritance.totals.filter((total) => total.afterMessageId === forkPoint)
      : reports.slice(Math.max(0, index - 1), index);
    const before = candidates.findLast((candidate) => continuesTotal(candidate, report));
    // With the parent's total unknown, the fork's own messages are all that can be counted.
    if (isForksFirst && !before) return [];
    return { at: report.at, shares: riseOf(before?.totals ?? [], report.totals) };
  });
}
