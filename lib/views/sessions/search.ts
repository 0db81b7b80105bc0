// A session matches by the start of its id, or if each word is in its project's name or in one of its texts. Text is skipped
// for a caller who may not see content, because a match would reveal it.
import { and, or, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import { hasMatchingText, sessionsWithText, sessionsWithWords } from '@/lib/events/store';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';
import type { ReadContext } from '@/lib/query/read-context';
import { type Hit, isSelected, loadHits, type Selection } from './selection';

interface Query {
  typed: string;
  /** The projects whose names hold some of the words, by the words that are left for the text to hold. */
  projectsByRest: Map<string, string[]>;
}

function wordsNotIn(project: string, typed: string): string {
  const name = project.toLowerCase();
  return typed
    .split(/\s+/)
    .filter((word) => word && !name.includes(word.toLowerCase()))
    .join(' ');
}

/** Returns what to look for in the text of a session of this project, to show why it matches. */
export const textQueryIn = (project: string, typed: string): string => wordsNotIn(project, typed) || typed;

async function readQuery(db: Db, text: string): Promise<Query> {
  const typed = text.trim().split(/\s+/).join(' ');
  const projects = await db.execute<{ name: string }>(sql`select name from ${PROJECTS_IN_USE} as used`);
  const projectsByRest = groupBy(
    projects.map(({ name }) => name),
    (name) => wordsNotIn(name, typed),
  );
  if (typed) projectsByRest.delete(typed);
  return { typed, projectsByRest };
}

/** An id is usually in lower case, but may have been pasted from a program that writes it in capitals. */
const startsId = (typed: string): SQL =>
  sql`(starts_with(${sessions.id}, ${typed}) or starts_with(${sessions.id}, ${typed.toLowerCase()}))`;

function byProject({ projectsByRest }: Query, hasText: (words: string) => SQL): SQL[] {
  return [...projectsByRest].map(
    ([rest, names]) => sql`(${isAnyOf(sessions.project, names)} and ${rest ? hasText(rest) : sql`true`})`,
  );
}

/** This checks one session at a time, which is fast for a common word. */
function matchesQuery(query: Query, { seesContent }: ReadContext): SQL | undefined {
  const hasText = (words: string): SQL => (seesContent ? hasMatchingText(sessions.id, words) : sql`false`);
  return or(startsId(query.typed), ...byProject(query, hasText), hasText(query.typed));
}

function isFoundBy(sessionsWith: (words: string) => SQL, query: Query, { seesContent }: ReadContext): SQL {
  const hasText = (words: string): SQL => (seesContent ? sql`${sessions.id} in (${sessionsWith(words)})` : sql`false`);
  const selects = [startsId(query.typed), ...byProject(query, hasText)].map(
    (where) => sql`select id from ${sessions} where ${where}`,
  );
  if (seesContent) selects.push(sessionsWith(query.typed));
  return sql`${sessions.id} in (${sql.join(selects, sql` union all `)})`;
}

/** Selects the same sessions as `matchesQuery`, but from the indexes, which is fast for a rare word. */
const isAmongMatches = (query: Query, readContext: ReadContext): SQL => isFoundBy(sessionsWithText, query, readContext);

/** Selects every match, and some sessions that have the words in different texts. It decompresses no text. */
const isCandidate = (query: Query, readContext: ReadContext): SQL => isFoundBy(sessionsWithWords, query, readContext);

/** A search scans this many sessions for each row of the page, in a short and a long pass, before it uses the index. */
const [SHORT_SCAN_FACTOR, LONG_SCAN_FACTOR] = [4, 20];

/** It then checks this many of the index's candidates for each row of the page, before it checks them all. */
const CANDIDATE_FACTOR = 2;

/** A common word fills the page from the first few sessions, which is faster than collecting all of its matches. */
export async function findSessions(db: Db, q: string, selection: Selection, readContext: ReadContext): Promise<Hit[]> {
  const { where, limit } = selection;
  const query = await readQuery(db, q);
  const matchesAmong = (some: SQL): Promise<Hit[]> =>
    loadHits(db, { ...selection, where: and(some, matchesQuery(query, readContext)) });
  for (const factor of [SHORT_SCAN_FACTOR, LONG_SCAN_FACTOR]) {
    const early = await matchesAmong(isSelected({ ...selection, limit: limit * factor }));
    if (early.length === limit) return early;
    // At this rate of matches, the long pass would not fill the page either.
    if (early.length * LONG_SCAN_FACTOR < limit * factor) break;
  }

  const most = limit * CANDIDATE_FACTOR;
  const candidates = await loadHits(db, {
    ...selection,
    where: and(where, isCandidate(query, readContext)),
    limit: most,
  });
  if (candidates.length === 0) return [];
  const ids = candidates.map(({ id }) => id);
  const first = await matchesAmong(isAnyOf(sessions.id, ids));
  if (first.length === limit || candidates.length < most) return first;
  return loadHits(db, { ...selection, where: and(where, isAmongMatches(query, readContext)) });
}
