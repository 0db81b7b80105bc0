// Searches the excerpts that `search-index.ts` stores. One excerpt must hold every word of the query, each as a prefix.
import { and, or, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { isAnyOf } from '@/db/bulk';
import { unpack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { searchTexts } from '@/db/schema/events';
import { groupBy } from '@/lib/base/collections';
import type { EventKey } from '../event';
import { type Excerpt, SEPARATOR } from './search-index';
import { loadCallKeys } from './tool-calls';
import { queryWordsOf, wordsOf } from './words';

export type Match = Excerpt;

/** A match is shown from at most this many characters before its first word. */
const LEAD_LENGTH = 30;

const holdsAll = (text: SQL | PgColumn, words: string[]): SQL =>
  and(...words.map((word) => sql`strpos(' ' || ${text}, ${` ${word}`}) > 0`)) ?? sql`false`;

const isInOneExcerpt = (words: string[]): SQL =>
  words.length === 1
    ? sql`true`
    : sql`exists (select from unnest(string_to_array(${searchTexts.words}, ${SEPARATOR})) as one where ${holdsAll(sql`one`, words)})`;

function isIndexedUnder(words: string[]): SQL {
  const prefixes = words.map((word) => `'${word}':*`).join(' & ');
  return words.length === 0
    ? sql`false`
    : sql`array_to_tsvector(string_to_array(${searchTexts.words}, ' ')) @@ ${prefixes}::tsquery`;
}

function matchesByScan(query: string): SQL {
  const words = queryWordsOf(query);
  return sql`${holdsAll(searchTexts.words, words)} and ${isInOneExcerpt(words)}`;
}

/** A condition on one session. It reads only that session's excerpts, which is quick for a common word. */
export const hasMatchingText = (sessionId: PgColumn, query: string): SQL =>
  sql`(select true from ${searchTexts} where ${searchTexts.sessionId} = ${sessionId} and ${matchesByScan(query)} limit 1)`;

/** A query for the ids of the sessions that may match. The word index cannot tell a row's excerpts apart. */
export const sessionsWithWords = (query: string): SQL =>
  sql`select session_id from ${searchTexts} where ${isIndexedUnder(queryWordsOf(query))}`;

/** A query for the ids of all sessions that match. It uses the word index, which is quick for a rare word. */
export const sessionsWithText = (query: string): SQL =>
  sql`${sessionsWithWords(query)} and ${isInOneExcerpt(queryWordsOf(query))}`;

/** Cuts the start off a text whose match lies far in, so that one line of it shows the match. */
function fromMatch(text: string, words: string[]): string {
  const lower = text.toLowerCase();
  const start = Math.min(...words.map((word) => Math.max(0, lower.indexOf(word)))) - LEAD_LENGTH;
  return start <= 0
    ? text
    : `…${text
        .slice(start)
        .toWellFormed()
        .replace(/^\ufffd/, '')}`;
}

/** The shortest excerpt that matches is usually the most relevant. */
function bestOf(excerpts: Excerpt[], query: string): Excerpt | undefined {
  const words = queryWordsOf(query);
  const matches = ({ text }: Excerpt): boolean => {
    const lower = text.toLowerCase();
    if (!words.every((word) => lower.includes(word))) return false;
    const own = wordsOf(text);
    return words.every((word) => own.some((one) => one.startsWith(word)));
  };
  const best = excerpts.toSorted((a, b) => a.text.length - b.text.length).find(matches);
  return best && { eventKey: best.eventKey, text: fromMatch(best.text, words) };
}

/** Returns an excerpt of each session that matches the query given for that session. */
export async function loadMatches(db: Db, queries: Map<string, string>): Promise<Map<string, Match>> {
  if (queries.size === 0) return new Map();
  const { sessionId, text, eventKey, others } = searchTexts;
  const conditions = [...groupBy(queries.keys(), (id) => queries.get(id) as string)].map(([query, ids]) =>
    and(isAnyOf(sessionId, ids), matchesByScan(query)),
  );
  const rows = await db
    .selectDistinctOn([sessionId], { sessionId, text, eventKey, others })
    .from(searchTexts)
    .where(or(...conditions))
    .orderBy(sessionId, sql`length(${text})`);
  const found: (EventKey & { text: string })[] = [];
  for (const { sessionId, others, ...first } of rows) {
    const best = bestOf([first, ...(others ? await unpack<Excerpt[]>(others) : [])], queries.get(sessionId) as string);
    if (best) found.push({ sessionId, key: best.eventKey, text: best.text });
  }
  const callKeyOf = await loadCallKeys(db, found);
  return new Map(
    found.map((match) => [match.sessionId, { text: match.text, eventKey: callKeyOf(match) ?? match.key }]),
  );
}
