import { gt } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { spendRollups } from '@/db/schema/ledger';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { countStale } from '../store/reprice';
import { PRICES } from './built-in';
import { OWN_PRICES, type OwnPrice, type OwnPrices, ownPricesOf } from './price-list';

export interface PriceTable extends OwnPrices {
  builtIn: OwnPrice[];
  unpricedModels: string[];
  /** The sessions that are still to be priced anew, or moved to their project's new name. */
  pendingSessions: number;
}

export async function loadPriceTable(db: Db): Promise<PriceTable> {
  const settings = await loadSettings(db);
  const unpriced = await db
    .selectDistinct({ model: spendRollups.model })
    .from(spendRollups)
    .where(gt(spendRollups.unpriced, 0))
    .orderBy(spendRollups.model);
  return {
    ...ownPricesOf(settings),
    builtIn: PRICES.flatMap(({ models, ...price }) => models.map((model) => ({ model, ...price }) as OwnPrice)),
    unpricedModels: unpriced.map(({ model }) => model),
    pendingSessions: await countStale(db, settings),
  };
}

/** History follows in the background, since every session now has another edition than the one in force. */
export async function saveOwnPrices(db: Db, own: OwnPrices): Promise<void> {
  await db.transaction((tx) => replaceSetting(tx, { name: OWN_PRICES, project: TEAM, value: own }));
}
