import { type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { sessions } from '@/db/schema/sessions';
import { hasMatchingText, sessionsWithText } from '@/lib/events/store';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';
import type { ReadContext } from '@/lib/query/read-context';

const holdsText = (name: SQL | PgColumn, typed: string): SQL => sql`strpos(lower(${name}), lower(${typed})) > 0`;

/**
 * By the start of its id, its project's name, or one of its texts; for a viewer, being found by a text would give it away.
 * It reads one session at a time, which is quick for a common word.
 */
export function matchesQuery(query: string, { seesContent }: ReadContext): SQL {
  const typed = query.trim();
  const byText = hasMatchingText(sessions.id, query);
  return sql`(starts_with(${sessions.id}, ${typed}) or ${holdsText(sessions.project, typed)} or ${seesContent ? byText : sql`false`})`;
}

/** The same, but all that match are gathered from the indexes, which is quick for a rare word. */
export function isAmongMatches(query: string, { seesContent }: ReadContext): SQL {
  const typed = query.trim();
  return sql`${sessions.id} in (
    select id from ${sessions} where starts_with(id, ${typed})
    union all select id from ${sessions}
      where project = any(array(select name from ${PROJECTS_IN_USE} as used where ${holdsText(sql`name`, typed)}))
    ${seesContent ? sql`union all ${sessionsWithText(query)}` : sql``})`;
}
