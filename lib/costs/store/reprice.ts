// Recomputes spend after a change of prices or of a project's name. Each row shows whether it is done, so a crash loses
// nothing.

import { count, desc, gt, lt, or, type SQL } from 'drizzle-orm';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { projectNamesOf } from '@/lib/projects/names';
import type { Settings } from '@/lib/settings/settings';
import { loadSettings } from '@/lib/settings/store';
import { priceListOf } from '../prices/price-list';
import { resettle } from './resettle';
import { writeSpend } from './write-spend';

const STEP = 100;

function isStale(settings: Settings): SQL | undefined {
  const { version } = priceListOf(settings);
  // An index can answer two ranges, but not `<>`.
  return or(
    lt(sessions.priceVersion, version),
    gt(sessions.priceVersion, version),
    isAnyOf(sessions.project, projectNamesOf(settings).former),
  );
}

export async function countStale(db: Db, settings: Settings): Promise<number> {
  const [row] = await db.select({ stale: count() }).from(sessions).where(isStale(settings));
  return row?.stale ?? 0;
}

/** Reprices some stale sessions and returns their ids. With `newestOf`, it takes that project's latest sessions. */
export async function repriceSome(tx: Db, newestOf?: string): Promise<string[]> {
  const settings = await loadSettings(tx);
  const stale = await tx
    .select({ id: sessions.id, reported: sessions.reportedProject })
    .from(sessions)
    .where(newestOf === undefined ? isStale(settings) : isAnyOf(sessions.project, [newestOf]))
    .orderBy(...(newestOf === undefined ? [] : [desc(sessions.live), desc(sessions.lastEventAt)]))
    .limit(STEP)
    .for('no key update', newestOf === undefined ? { skipLocked: true } : {});
  const { current } = projectNamesOf(settings);
  await updateRows(
    tx,
    sessions,
    stale.map(({ id, reported }) => ({ id, project: current(reported) })),
    ['id'],
  );
  const ids = stale.map(({ id }) => id);
  const prices = priceListOf(settings);
  await writeSpend(tx, [await resettle(tx, ids, prices)], prices.version);
  return ids;
}

/** Each step is short, so that ingest and pages can run in between. It returns no ids when nothing is left. */
export const repriceStep = (db: Db): Promise<string[]> => retryingTransaction(db, (tx) => repriceSome(tx));
