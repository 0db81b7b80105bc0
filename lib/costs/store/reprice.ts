// Recomputes spend after a change of prices or of a project's name. Each row shows whether it is done, so a crash loses
// nothing.

import { and, count, desc, gt, lt, or, type SQL } from 'drizzle-orm';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { isNotSetAsideBy } from '@/db/schema/set-aside';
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
  const needsRepricing = or(
    lt(sessions.priceVersion, version),
    gt(sessions.priceVersion, version),
    isAnyOf(sessions.project, projectNamesOf(settings).former),
  );
  return and(needsRepricing, isNotSetAsideBy('reprice'));
}

export async function countStale(db: Db, settings: Settings): Promise<number> {
  const [row] = await db.select({ stale: count() }).from(sessions).where(isStale(settings));
  return row?.stale ?? 0;
}

interface StaleRow {
  id: string;
  reported: string | null;
}

const STALE_COLUMNS = { id: sessions.id, reported: sessions.reportedProject };

/** Locks some of the stale sessions that match `among`. Several servers may do so at once. */
export async function lockStale(tx: Db, among?: SQL): Promise<StaleRow[]> {
  return tx
    .select(STALE_COLUMNS)
    .from(sessions)
    .where(and(isStale(await loadSettings(tx)), among))
    .limit(STEP)
    .for('no key update', { skipLocked: true });
}

/** Reprices sessions that the caller has locked, and returns their ids. */
export async function repriceSessions(tx: Db, stale: StaleRow[]): Promise<string[]> {
  const settings = await loadSettings(tx);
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

/** Reprices the latest of these sessions, and returns their ids. */
export async function repriceNewest(tx: Db, among: SQL): Promise<string[]> {
  const newest = await tx
    .select(STALE_COLUMNS)
    .from(sessions)
    .where(among)
    .orderBy(desc(sessions.live), desc(sessions.lastEventAt))
    .limit(STEP)
    .for('no key update');
  return repriceSessions(tx, newest);
}
