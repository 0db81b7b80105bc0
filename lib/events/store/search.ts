// Searches the excerpts that `search-index.ts` stores. One excerpt must hold every word of the query, each as a prefix.
import { and, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { searchTexts } from '@/db/schema/events';
import { toolCalls } from '@/db/schema/tool-calls';
import { wordsOf } from './words';

export interface Match {
  text: string;
  eventKey: string;
}

function matchesByIndex(query: string): SQL {
  const words = wordsOf(query).map((word) => `'${word}':*`);
  return words.length === 0
    ? sql`false`
    : sql`array_to_tsvector(string_to_array(${searchTexts.words}, ' ')) @@ ${words.join(' & ')}::tsquery`;
}

function matchesByScan(query: string): SQL {
  return (
    and(...wordsOf(query).map((word) => sql`strpos(' ' || ${searchTexts.words}, ${` ${word}`}) > 0`)) ?? sql`false`
  );
}

/** A condition on one session. It reads only that session's excerpts, which is quick for a common word. */
export const hasMatchingText = (sessionId: PgColumn, query: string): SQL =>
  sql`(select true from ${searchTexts} where ${searchTexts.sessionId} = ${sessionId} and ${matchesByScan(query)} limit 1)`;

/** A query for the ids of all sessions that match. It uses the word index, which is quick for a rare word. */
export const sessionsWithText = (query: string): SQL =>
  sql`select session_id from ${searchTexts} where ${matchesByIndex(query)}`;

/** Returns each session's shortest matching excerpt, which is usually the most relevant. */
export async function loadMatches(db: Db, sessionIds: string[], query: string): Promise<Map<string, Match>> {
  const { sessionId, text, eventKey } = searchTexts;
  const callKey = sql<
    string | null
  >`(select call_key from ${toolCalls} as call where call.session_id = ${searchTexts}.session_id and call.result_key = ${searchTexts}.event_key limit 1)`;
  const rows = await db
    .selectDistinctOn([sessionId], { sessionId, text, eventKey, callKey })
    .from(searchTexts)
    .where(and(isAnyOf(sessionId, sessionIds), matchesByScan(query)))
    .orderBy(sessionId, sql`length(${text})`);
  return new Map(rows.map((row) => [row.sessionId, { text: row.text, eventKey: row.callKey ?? row.eventKey }]));
}
