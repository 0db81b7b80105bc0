// The loops' records are in the database, so every server reports the same, and a loop is on time if any server ran it.
import { z } from 'zod';
import { greatest, insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { loops } from '@/db/schema/loops';
import { byText } from '@/lib/base/collections';
import { SECOND, toIsoOrNull } from '@/lib/base/time';
import type { ServerTime } from '@/lib/hosts/presence';
import { LOOP_NAMES, LOOPS } from './catalog';

/** A loop is late once it has had no success for its pause and this long. */
export const LATE_AFTER_MS = 30 * SECOND;

export type LoopRecord = typeof loops.$inferSelect;

export const loopStatusSchema = z.object({
  name: z.enum(LOOP_NAMES),
  label: z.string(),
  state: z
    .enum(['ok', 'failing', 'late'])
    .describe('`failing` means that its latest round failed, and `late` that it has had no success for too long.'),
  succeededAt: z.iso.datetime().nullable(),
  failedAt: z.iso.datetime().nullable(),
  error: z.string().nullable().describe('Why it failed at `failedAt`.'),
});

export type LoopStatus = z.infer<typeof loopStatusSchema>;

export function storeLoopRecords(db: Db, records: LoopRecord[]): Promise<void> {
  const rows = records.toSorted((a, b) => byText(a.name, b.name));
  return insertRows(db, loops, rows, {
    on: ['name'],
    merge: {
      succeededAt: greatest,
      failedAt: greatest,
      error: (stored, incoming) =>
        `case when excluded.failed_at > coalesce(loops.failed_at, '-infinity') then ${incoming} else ${stored} end`,
    },
  });
}

/** The time in which the server or its database was down does not count against a loop. */
export async function loadLoopStatuses(db: Db, { now, listeningSince }: ServerTime): Promise<LoopStatus[]> {
  const records = await db.select().from(loops);
  return LOOP_NAMES.map((name) => {
    const { succeededAt, failedAt, error = null } = records.find((record) => record.name === name) ?? {};
    const { label, pauseMs } = LOOPS[name];
    const isLate = now > Math.max(succeededAt ?? 0, listeningSince) + pauseMs + LATE_AFTER_MS;
    const onTime = (failedAt ?? 0) > (succeededAt ?? 0) ? 'failing' : 'ok';
    return {
      name,
      label,
      state: isLate ? 'late' : onTime,
      succeededAt: toIsoOrNull(succeededAt),
      failedAt: toIsoOrNull(failedAt),
      error,
    };
  });
}
