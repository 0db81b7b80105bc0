import { and, eq, isNull, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { alerts } from '@/db/schema/alerts';
import { toIso } from '@/lib/base/time';

/** An alert that has resolved in the meantime stays as it is. */
export async function setAcknowledged(db: Db, id: string, acknowledged: boolean, now: number): Promise<void> {
  await db
    .update(alerts)
    .set({ acknowledgedAt: acknowledged ? sql`coalesce(${alerts.acknowledgedAt}, ${toIso(now)})` : null })
    .where(and(eq(alerts.id, id), isNull(alerts.resolvedAt)));
}
