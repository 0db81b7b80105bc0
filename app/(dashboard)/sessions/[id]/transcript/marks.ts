// Steps through a session's errors, or the events that hold a text.
import { api } from '@/app/_data/api';
import { sum } from '@/lib/base/collections';
import { formatCount } from '@/lib/base/format';
import { type Params, sessionPath, withParams } from '@/lib/base/paths';
import type { Mark, Marks } from '@/lib/views/sessions/marks';

export type Search = (params?: Params) => Promise<Marks>;

export const searchIn =
  (sessionId: string, q?: string): Search =>
  (params) =>
    api(withParams(`${sessionPath(sessionId)}/marks`, { q, ...params }));

/** Returns the mark after or before `seq`, and wraps around. If `known` is incomplete, it asks the server. */
export async function nextMark(seq: number, known: Marks, search: Search, isBack: boolean): Promise<Mark | undefined> {
  const marks = async (params: Params): Promise<Mark[]> => (known.isCut ? await search(params) : known).items;
  return isBack
    ? ((await marks({ before: seq })).findLast((one) => one.seq < seq) ??
        (await marks({ before: Number.MAX_SAFE_INTEGER })).at(-1))
    : ((await marks({ after: seq })).find((one) => one.seq > seq) ?? known.items[0]);
}

const hitsIn = (marks: Mark[]): number => sum(marks.map(({ hits }) => hits));

/** Gives "2 of 5" if `seq` is that of a mark, and otherwise "5". */
export function describePosition({ items, isCut }: Marks, seq: number | undefined, hit = 0): string {
  const index = items.findIndex((mark) => mark.seq === seq);
  const position = index === -1 ? '' : `${formatCount(hitsIn(items.slice(0, index)) + hit + 1)} of `;
  return `${position}${formatCount(hitsIn(items))}${isCut ? '+' : ''}`;
}
