import { eq } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { mergeBy } from '@/lib/base/collections';
import { toNanos } from '@/lib/base/money';
import type { UsageReport } from '@/lib/wire/usage';
import { storeWindows } from './usage-windows';

/** The running total is kept beside the ledger and not in it, because a fork's or a resume's includes earlier spend. */
export function storeUsageReport(db: Db, { sessionId, totalUsd, windows }: UsageReport, now: number): Promise<boolean> {
  return db.transaction(async (tx) => {
    const runningTotalNanos = totalUsd === undefined ? sessions.runningTotalNanos : toNanos(totalUsd);
    const updated = await tx
      .update(sessions)
      .set({ runningTotalNanos })
      .where(eq(sessions.id, sessionId))
      .returning({ id: sessions.id });
    if (updated.length === 0) return false;
    const distinct = mergeBy(
      windows,
      ({ name }) => name,
      (first) => first,
    );
    await storeWindows(
      tx,
      distinct.map((window) => ({ ...window, sessionId, blocked: window.utilization >= 1, at: now })),
    );
    return true;
  });
}
