import { sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { dailyRollups, messages, reports, spend, spendRollups } from '@/db/schema/ledger';
import { rejectedEvents } from '@/db/schema/rejections';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { sizeOf } from '@/db/size';
import { toIsoOrNull } from '@/lib/base/time';
import { loadEventStorage } from '@/lib/events/store';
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
});

export type Storage = z.infer<typeof storageSchema>;

export async function loadStorage(db: Db, now: number): Promise<Storage> {
  const [sizes] = await db.execute<Record<'total' | 'rejected' | 'calls' | 'costs', number>>(sql`
    select pg_database_size(current_database())::float8 as total, ${sizeOf(rejectedEvents)} as rejected,
      ${sizeOf(toolCalls)} as calls, ${sizeOf(messages, reports, spend, spendRollups, dailyRollups)} as costs`);
  const { total, rejected, calls, costs } = sizes as NonNullable<typeof sizes>;
  const { contentBytes, eventBytes, oldestContentAt } = await loadEventStorage(db);
  const [content, events] = [contentBytes + rejected, eventBytes + calls];
  return {
    ...retentionOf(await loadSettings(db)),
    totalBytes: total,
    bytes: { content, events, costs, other: Math.max(0, total - content - events - costs) },
    oldestContentAt: toIsoOrNull(oldestContentAt),
    sessions: await db.$count(sessions),
    outdatedSessions: await countOutdated(db, now),
  };
}
