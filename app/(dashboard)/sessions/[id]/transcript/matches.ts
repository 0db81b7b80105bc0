// Works out which row shows a match of Find.
import { sum } from '@/lib/base/collections';
import { answerIn } from '@/lib/stream/subagent-text';
import type { Mark } from '@/lib/views/sessions/marks';
import { type Entry, reportOf } from './entries';
import { type Row, showsEvent } from './rows';

/** This is one occurrence of a text in an event. `hit` counts from 0. */
export interface Match {
  text: string;
  mark: Mark;
  hit: number;
}

/** This is the `nth` occurrence of a text in a row, counting from 0. */
export interface RowMatch {
  rowKey: string;
  text: string;
  nth: number;
}

export const patternOf = (text: string): RegExp => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** Returns an entry's texts in order, each with the key of the row that shows it. */
function textsOf(entry: Entry): { rowKey: string; texts: string[] }[] {
  if (entry.type === 'report') return [{ rowKey: entry.key, texts: [answerIn(entry.result.text ?? '')] }];
  if (entry.type !== 'call') return [{ rowKey: entry.key, texts: stringsIn(entry.text) }];
  const { key, input, result, children } = entry;
  const last = children.at(-1);
  if (!last) return [{ rowKey: key, texts: stringsIn([input, result?.text]) }];
  return [
    { rowKey: key, texts: stringsIn(input) },
    { rowKey: (reportOf(entry)[0] ?? last).key, texts: [answerIn(result?.text ?? '')] },
  ];
}

/**
 * One event can have several rows, such as a subagent's call and its answer. If they hold fewer matches than the server
 * counted, this returns the last of them, with `isExact` false.
 */
export function locateMatch(rows: Row[], { text, mark, hit }: Match): { at?: RowMatch; isExact: boolean } {
  const pattern = patternOf(text);
  const entries = rows.flatMap((row) => (row.type === 'entry' && showsEvent(row.entry, mark.key) ? row.entry : []));
  let at: RowMatch | undefined;
  let passed = 0;
  for (const { rowKey, texts } of entries.flatMap(textsOf)) {
    const count = sum(texts.map((one) => one.match(pattern)?.length ?? 0));
    if (count > 0) at = { rowKey, text, nth: Math.min(hit - passed, count - 1) };
    passed += count;
    if (hit < passed) break;
  }
  return { at, isExact: hit < passed };
}
