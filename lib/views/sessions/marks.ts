// Places in a session to jump to. A tool's result is shown with its call, so it is marked there.
import { type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { eventContents, events, toolCalls } from '@/db/schema/events';
import { WITH_ITS_CONTENT } from './events';

export interface Mark {
  key: string;
  seq: number;
}

export interface Marks {
  items: Mark[];
  /** There are more than these, which are the first, or with `before` the last. */
  isCut: boolean;
}

const MAX_MARKS = 2000;

const place = z.coerce.number().min(-1).optional();

export const stretchSchema = z.object({ after: place, before: place });

type Stretch = z.output<typeof stretchSchema>;

async function marksAt(db: Db, sessionId: string, { after = 0, before }: Stretch, keys: SQL): Promise<Marks> {
  const rows = await db.execute<{ key: string; seq: number }>(sql`
    select key, seq from ${events} where session_id = ${sessionId} and key in (${keys}) and seq > ${after}::float8
    ${before === undefined ? sql`order by seq` : sql`and seq < ${before}::float8 order by seq desc`} limit ${MAX_MARKS + 1}`);
  return { items: rows.slice(0, MAX_MARKS).sort((a, b) => a.seq - b.seq), isCut: rows.length > MAX_MARKS };
}

/** Failed calls, failed turns and API errors. */
export function findErrors(db: Db, sessionId: string, stretch: Stretch = {}): Promise<Marks> {
  return marksAt(
    db,
    sessionId,
    stretch,
    sql`select call_key from ${toolCalls} where session_id = ${sessionId} and is_error
      union all select key from ${events} where session_id = ${sessionId} and is_error`,
  );
}

const pattern = (text: string): string => `%${text.replace(/[\\%_]/g, '\\$&')}%`;

/** The first test is the quick one, and would also find the names of fields and the ids of calls. */
export function findText(db: Db, sessionId: string, text: string, stretch: Stretch = {}): Promise<Marks> {
  const { content } = eventContents;
  const texts = sql`jsonb_build_array(${content} -> 'text', ${content} -> 'thinking',
    jsonb_path_query_array(${content}::jsonb, '$.inputs[*].input'), jsonb_path_query_array(${content}::jsonb, '$.outputs[*].text'))`;
  return marksAt(
    db,
    sessionId,
    stretch,
    sql`select coalesce(answered.call_key, ${events.key}) from ${events}
      join ${eventContents} on ${WITH_ITS_CONTENT}
      left join ${toolCalls} as answered on answered.session_id = ${events.sessionId} and answered.result_key = ${events.key}
      where ${events.sessionId} = ${sessionId} and (${events.kind} not in ('result', 'title') or ${events.isError})
        and case when ${content}::text ilike ${pattern(JSON.stringify(text).slice(1, -1))} then exists (
          select from jsonb_path_query(${texts}, 'strict $.**') as part
          where jsonb_typeof(part) = 'string' and part #>> '{}' ilike ${pattern(text)}) end`,
  );
}
