import { and, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { searchTexts, toolCalls } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import { wordsOf } from '@/lib/events/store/words';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';
import type { Viewpoint } from '@/lib/query/read-context';

export interface Match {
  text: string;
  eventKey: string;
}

/** One text must hold every word of the query, each as the start of a word. */
function holdsWords(query: string): SQL {
  const words = wordsOf(query).map((word) => `'${word}':*`);
  return words.length === 0
    ? sql`false`
    : sql`array_to_tsvector(string_to_array(${searchTexts.words}, ' ')) @@ ${words.join(' & ')}::tsquery`;
}

/** The same, in a form that leaves the index aside. */
function beginsWords(query: string): SQL {
  return (
    and(...wordsOf(query).map((word) => sql`strpos(' ' || ${searchTexts.words}, ${` ${word}`}) > 0`)) ?? sql`false`
  );
}

const holdsText = (name: SQL | PgColumn, typed: string): SQL => sql`strpos(lower(${name}), lower(${typed})) > 0`;

/**
 * By the start of its id, its project's name, or one of its texts; for a viewer, being found by a text would give it away.
 * It reads one session at a time, which is quick for a common word.
 */
export function matchesQuery(query: string, { seesContent }: Viewpoint): SQL {
  const typed = query.trim();
  const byText = sql`(select true from ${searchTexts} where ${searchTexts.sessionId} = ${sessions.id} and ${beginsWords(query)} limit 1)`;
  return sql`(starts_with(${sessions.id}, ${typed}) or ${holdsText(sessions.project, typed)} or ${seesContent ? byText : sql`false`})`;
}

/** The same, but all that match are gathered from the indexes, which is quick for a rare word. */
export function isAmongMatches(query: string, { seesContent }: Viewpoint): SQL {
  const typed = query.trim();
  return sql`${sessions.id} in (
    select id from ${sessions} where starts_with(id, ${typed})
    union all select id from ${sessions}
      where project = any(array(select name from ${PROJECTS_IN_USE} as used where ${holdsText(sql`name`, typed)}))
    union all select session_id from ${searchTexts} where ${seesContent ? holdsWords(query) : sql`false`})`;
}

/** For each session its shortest text that matches, which is the most to the point. */
export async function loadMatches(db: Db, sessionIds: string[], query: string): Promise<Map<string, Match>> {
  const { sessionId, text, eventKey } = searchTexts;
  const callKey = sql<
    string | null
  >`(select call_key from ${toolCalls} as call where call.session_id = ${searchTexts}.session_id and call.result_key = ${searchTexts}.event_key limit 1)`;
  const rows = await db
    .selectDistinctOn([sessionId], { sessionId, text, eventKey, callKey })
    .from(searchTexts)
    .where(and(isAnyOf(sessionId, sessionIds), beginsWords(query)))
    .orderBy(sessionId, sql`length(${text})`);
  return new Map(rows.map((row) => [row.sessionId, { text: row.text, eventKey: row.callKey ?? row.eventKey }]));
}
