// Finds events within one session. A tool's result is shown with its call, so a match in a result returns the call.
import { hashOf } from '@/db/chunks';
import type { Db } from '@/db/database';
import { sum } from '@/lib/base/collections';
import type { Content } from '@/lib/wire/event';
import { scanContent } from './contents';
import { scanOutline } from './events';
import type { OutlineEntry } from './outline';
import { loadToolCalls } from './tool-calls';

export interface SeqRange {
  after?: number;
  before?: number;
}

export interface FoundEvents {
  /** `hits` is the number of matches in the event, with those in its calls' results. An error counts as one. */
  items: { key: string; seq: number; hits: number }[];
  /** There are more matches than these, which are the first in the range or, with `before`, the last. */
  isCut: boolean;
}

const MAX_FOUND = 2000;

async function findEntries(
  db: Db,
  sessionId: string,
  { after, before }: SeqRange,
  hitsIn: (entry: OutlineEntry) => number,
): Promise<FoundEvents> {
  const found: FoundEvents['items'] = [];
  const scan = before === undefined ? { after } : { after, upTo: Math.ceil(before) - 1, isBackward: true };
  for await (const entries of scanOutline(db, sessionId, scan)) {
    for (const entry of entries) {
      const hits = hitsIn(entry);
      if (hits > 0) found.push({ key: entry.key, seq: entry.seq, hits });
    }
    if (found.length > MAX_FOUND) break;
  }
  return { items: found.slice(0, MAX_FOUND).sort((a, b) => a.seq - b.seq), isCut: found.length > MAX_FOUND };
}

/** Finds failed tool calls, failed turns and API errors. */
export async function findErrors(db: Db, sessionId: string, range: SeqRange = {}): Promise<FoundEvents> {
  const failed = new Set(
    (await loadToolCalls(db, sessionId)).flatMap(({ isError, callKey }) => (isError ? callKey : [])),
  );
  return findEntries(db, sessionId, range, ({ key, isError }) => Number(isError || failed.has(key)));
}

/** Counts in the strings of a value alone, so that the names of its fields do not match. */
function countIn(value: unknown, lowerText: string): number {
  if (typeof value === 'string') return value.toLowerCase().split(lowerText).length - 1;
  return typeof value === 'object' && value !== null
    ? sum(Object.values(value).map((part) => countIn(part, lowerText)))
    : 0;
}

const ownTextsOf = ({ text, thinking, inputs }: Content): unknown[] => [
  text,
  thinking,
  inputs?.map(({ input }) => input),
];

export async function findText(db: Db, sessionId: string, text: string, range: SeqRange = {}): Promise<FoundEvents> {
  const lowerText = text.toLowerCase();
  const callKeys = new Map((await loadToolCalls(db, sessionId)).map(({ id, callKey }) => [id, callKey]));
  // Content in chunks is known only by the hash of its event's key.
  const [hits, read] = [new Map<number, number>(), new Set<number>()];
  const count = (texts: unknown, hash: number, callKey?: string | null): void => {
    const more = countIn(texts, lowerText);
    if (more === 0) return;
    const shownAt = callKey ? hashOf(callKey) : hash;
    hits.set(shownAt, (hits.get(shownAt) ?? 0) + more);
  };
  for await (const items of scanContent(db, sessionId)) {
    for (const { hash, content } of items.filter((item) => !read.has(item.hash))) {
      read.add(hash);
      count(ownTextsOf(content), hash);
      for (const output of content.outputs ?? []) count(output.text, hash, callKeys.get(output.id));
    }
  }
  if (hits.size === 0) return { items: [], isCut: false };
  // A good result repeats the last answer, and a title is not in the transcript.
  return findEntries(db, sessionId, range, ({ key, kind, isError }) =>
    (kind === 'result' || kind === 'title') && !isError ? 0 : (hits.get(hashOf(key)) ?? 0),
  );
}
