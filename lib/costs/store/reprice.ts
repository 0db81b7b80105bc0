// Books sessions again after a change of prices or of a project's name. The data says what is left, so it survives a crash.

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

/** Returns the sessions that it took. `newestOf` takes that project's latest, rather than any. */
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

/** One short step, between which ingest and pages get their turn. Empty when nothing is left. */
export const repriceStep = (db: Db): Promise<string[]> => retryingTransaction(db, (tx) => repriceSome(tx));
