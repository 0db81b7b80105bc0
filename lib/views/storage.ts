import { getTableName, min, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';
import type { Db } from '@/db/database';
import { eventContents, events, rejectedEvents, searchTexts, toolCalls } from '@/db/schema/events';
import { dailyRollups, messages, reports, spend, spendRollups } from '@/db/schema/ledger';
import { toIsoOrNull } from '@/lib/base/time';
import { type Retention, retentionOf } from '@/lib/retention/setting';
import { loadSettings } from '@/lib/settings/store';

export interface Storage extends Retention {
  totalBytes: number;
  bytes: { content: number; events: number; costs: number; other: number };
  oldestContentAt: string | null;
}

export async function loadStorage(db: Db): Promise<Storage> {
  const sizeOf = (...tables: PgTable[]): ReturnType<typeof sql> =>
    sql`(select sum(pg_total_relation_size(name::regclass)) from unnest(${sql.param(tables.map(getTableName))}::text[]) as name)::float8`;
  const [sizes] = await db.execute<Record<'total' | 'content' | 'events' | 'costs', number>>(sql`
    select pg_database_size(current_database())::float8 as total,
      ${sizeOf(eventContents, searchTexts, rejectedEvents)} as content, ${sizeOf(events, toolCalls)} as events,
      ${sizeOf(messages, reports, spend, spendRollups, dailyRollups)} as costs`);
  const { total, ...parts } = sizes as NonNullable<typeof sizes>;
  const [oldest] = await db.select({ at: min(eventContents.storedAt) }).from(eventContents);
  return {
    ...retentionOf(await loadSettings(db)),
    totalBytes: total,
    bytes: { ...parts, other: Math.max(0, total - parts.content - parts.events - parts.costs) },
    oldestContentAt: toIsoOrNull(oldest?.at ?? null),
  };
}
