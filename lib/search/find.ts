import { and, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { searchTexts, toolCalls } from '@/db/schema/events';
import { sessions } from '@/db/schema/sessions';
import type { Viewpoint } from '@/lib/access/viewpoint';
import { wordsOf } from './words';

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

/**
 * By the start of its id, its project's name, or one of its texts; for a viewer, being found by a text would give it away.
 * The index gathers every text that matches, which is slow for a common word, and `session` reads one session's at a time.
 */
export function matchesQuery(query: string, { seesContent }: Viewpoint, by: 'index' | 'session'): SQL {
  const typed = query.trim();
  const byName = sql`starts_with(${sessions.id}, ${typed}) or strpos(lower(${sessions.project}), lower(${typed})) > 0`;
  const byText =
    by === 'index'
      ? sql`${sessions.id} in (select ${searchTexts.sessionId} from ${searchTexts} where ${holdsWords(query)})`
      : sql`(select true from ${searchTexts} where ${searchTexts.sessionId} = ${sessions.id} and ${beginsWords(query)} limit 1)`;
  return seesContent ? sql`(${byName} or ${byText})` : sql`(${byName})`;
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
