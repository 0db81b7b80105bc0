import { type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { sessions } from '@/db/schema/sessions';
import { hasMatchingText, sessionsWithText } from '@/lib/events/store';
import { PROJECTS_IN_USE } from '@/lib/projects/in-use';
import type { ReadContext } from '@/lib/query/read-context';

const contains = (name: SQL | PgColumn, typed: string): SQL => sql`strpos(lower(${name}), lower(${typed})) > 0`;

/**
 * Matches a session by the start of its id, its project's name or its text. Text is skipped for a caller who may not
 * see content, because a match would reveal it. This checks one session at a time, which is fast for a common word.
 */
export function matchesQuery(query: string, { seesContent }: ReadContext): SQL {
  const typed = query.trim();
  const byText = hasMatchingText(sessions.id, query);
  return sql`(starts_with(${sessions.id}, ${typed}) or ${contains(sessions.project, typed)} or ${seesContent ? byText : sql`false`})`;
}

/** Selects the same sessions as `matchesQuery`, but from the indexes, which is fast for a rare word. */
export function isAmongMatches(query: string, { seesContent }: ReadContext): SQL {
  const typed = query.trim();
  return sql`${sessions.id} in (
    select id from ${sessions} where starts_with(id, ${typed})
    union all select id from ${sessions}
      where project = any(array(select name from ${PROJECTS_IN_USE} as used where ${contains(sql`name`, typed)}))
    ${seesContent ? sql`union all ${sessionsWithText(query)}` : sql``})`;
}
