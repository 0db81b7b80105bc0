// Finds events within one session. A tool's result is shown with its call, so a match in a result returns the call.
import { type SQL, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { eventContents, events } from '@/db/schema/events';
import { toolCalls } from '@/db/schema/tool-calls';
import { JOIN_CONTENT } from './pages';

export interface SeqRange {
  after?: number;
  before?: number;
}

export interface FoundEvents {
  items: { key: string; seq: number }[];
  /** There are more matches than these, which are the first in the range or, with `before`, the last. */
  isCut: boolean;
}

const MAX_FOUND = 2000;

async function findKeys(db: Db, sessionId: string, { after = 0, before }: SeqRange, keys: SQL): Promise<FoundEvents> {
  const rows = await db.execute<{ key: string; seq: number }>(sql`
    select key, seq from ${events} where session_id = ${sessionId} and key in (${keys}) and seq > ${after}::float8
    ${before === undefined ? sql`order by seq` : sql`and seq < ${before}::float8 order by seq desc`} limit ${MAX_FOUND + 1}`);
  return { items: rows.slice(0, MAX_FOUND).sort((a, b) => a.seq - b.seq), isCut: rows.length > MAX_FOUND };
}

/** Finds failed tool calls, failed turns and API errors. */
export function findErrors(db: Db, sessionId: string, range: SeqRange = {}): Promise<FoundEvents> {
  return findKeys(
    db,
    sessionId,
    range,
    sql`select call_key from ${toolCalls} where session_id = ${sessionId} and is_error
      union all select key from ${events} where session_id = ${sessionId} and is_error`,
  );
}

const pattern = (text: string): string => `%${text.replace(/[\\%_]/g, '\\$&')}%`;

/** Tests the raw JSON first because that is quick, then the texts alone so that field names and ids do not match. */
export function findText(db: Db, sessionId: string, text: string, range: SeqRange = {}): Promise<FoundEvents> {
  const { content } = eventContents;
  const texts = sql`jsonb_build_array(${content} -> 'text', ${content} -> 'thinking',
    jsonb_path_query_array(${content}::jsonb, '$.inputs[*].input'), jsonb_path_query_array(${content}::jsonb, '$.outputs[*].text'))`;
  return findKeys(
    db,
    sessionId,
    range,
    sql`select coalesce(answered.call_key, ${events.key}) from ${events}
      join ${eventContents} on ${JOIN_CONTENT}
      left join ${toolCalls} as answered on answered.session_id = ${events.sessionId} and answered.result_key = ${events.key}
      where ${events.sessionId} = ${sessionId} and (${events.kind} not in ('result', 'title') or ${events.isError})
        and case when ${content}::text ilike ${pattern(JSON.stringify(text).slice(1, -1))} then exists (
          select from jsonb_path_query(${texts}, 'strict $.**') as part
          where jsonb_typeof(part) = 'string' and part #>> '{}' ilike ${pattern(text)}) end`,
  );
}
