import { sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { dailyRollups, messages, reports, sourceRollups, spend, spendRollups } from '@/db/schema/ledger';
import { rejectedEvents } from '@/db/schema/rejections';
import { sessions } from '@/db/schema/sessions';
import { sizeOf } from '@/db/size';
import { DAY, toIso, toIsoOrNull } from '@/lib/base/time';
import { loadEventStorage, measureContent, measureEvents } from '@/lib/events/store';
import { countUncompacted } from '@/lib/pipeline/compact';
import { hasEventsOnlyUpTo } from '@/lib/retention/drop-events';
import { loadSizes, outlookOf } from '@/lib/retention/growth';
import { retentionOf, retentionSchema } from '@/lib/retention/setting';
import { countOutdated } from '@/lib/sessions/store/sessions';
import { loadSettings } from '@/lib/settings/store';

export const storageSchema = z.object({
  ...retentionSchema.shape,
  totalBytes: z.int(),
  bytes: z.object({ content: z.int(), events: z.int(), costs: z.int(), other: z.int() }),
  oldestContentAt: z.iso.datetime().nullable(),
  sessions: z.int(),
  outdatedSessions: z
    .int()
    .describe('The sessions that are waiting to be derived again after an upgrade, apart from live and alerting ones.'),
  uncompactedSessions: z.int().describe('The sessions at rest that are waiting to be compacted.'),
  days: z
    .array(z.object({ day: z.iso.datetime(), bytes: z.int(), growth: z.int().nullable() }))
    .describe(
      'The size at the end of each of the last 30 UTC days on which the server ran, and its growth since the one before.',
    ),
  bytesPerDay: z.int().nullable().describe('The average growth over the last week.'),
  freeBytes: z.int().nullable().describe('On Postgres this needs `diskGigabytes`.'),
  daysLeft: z.int().nullable().describe('How long the free space lasts at that rate.'),
  isNearlyFull: z.boolean(),
});

export type Storage = z.infer<typeof storageSchema>;

const SHOWN_DAYS = 30;

export async function loadStorage(db: Db, now: number): Promise<Storage> {
  const [sizes] = await db.execute<Record<'total' | 'rejected' | 'costs', number>>(sql`
    select pg_database_size(current_database())::float8 as total, ${sizeOf(rejectedEvents)} as rejected,
      ${sizeOf(messages, reports, spend, spendRollups, dailyRollups, sourceRollups)} as costs`);
  const { total, rejected, costs } = sizes as NonNullable<typeof sizes>;
  const { contentBytes, eventBytes, oldestContentAt } = await loadEventStorage(db);
  const [content, events] = [contentBytes + rejected, eventBytes];
  const retention = retentionOf(await loadSettings(db));
  const history = await loadSizes(db, SHOWN_DAYS + 1);
  const days = history.map(({ day, bytes }, index) => {
    const before = history[index - 1];
    return { day: toIso(day), bytes, growth: before ? bytes - before.bytes : null };
  });
  return {
    ...retention,
    ...outlookOf(history, retention),
    days: days.slice(-SHOWN_DAYS),
    uncompactedSessions: await countUncompacted(db, now),
    totalBytes: total,
    bytes: { content, events, costs, other: Math.max(0, total - content - events - costs) },
    oldestContentAt: toIsoOrNull(oldestContentAt),
    sessions: await db.$count(sessions),
    outdatedSessions: await countOutdated(db, now),
  };
}

const daysParam = z.coerce.number().int().min(1).max(3650).optional();

export const removalQuerySchema = z.object({ contentDays: daysParam, eventDays: daysParam });

const removal = z.object({ sessions: z.int(), bytes: z.int().describe('At least this much space is freed.') });

export const removalSchema = z.object({ content: removal, events: removal });

export type Removal = z.infer<typeof removalSchema>;

const NOTHING = { sessions: 0, bytes: 0 };

/** Measures what retention would remove now with these limits. A limit that is left out removes nothing. */
export async function previewRemoval(
  db: Db,
  { contentDays, eventDays }: z.output<typeof removalQuerySchema>,
  now: number,
): Promise<Removal> {
  // Dropping a session's events drops its content too.
  const oldIds = eventDays && sql`(select id from ${sessions} where ${hasEventsOnlyUpTo(now - eventDays * DAY)})`;
  return {
    content: await measureContent(db, contentDays ? now - contentDays * DAY : 0, oldIds || sql`(select null)`),
    events: oldIds ? await measureEvents(db, oldIds) : NOTHING,
  };
}
