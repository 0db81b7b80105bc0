import { gt } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { spendRollups } from '@/db/schema/ledger';
import { AppError } from '@/lib/base/errors';
import { PRICES } from '@/lib/pricing/built-in';
import { TEAM } from '@/lib/settings/settings';
import { loadSettings, replaceSetting } from '@/lib/settings/store';
import { countStale } from '../store/reprice';
import { modelPriceSchema, OWN_PRICES, type OwnPrice, type OwnPrices, ownPricesOf } from './price-list';

export const priceTableSchema = z.object({
  prices: z.array(modelPriceSchema).describe('The team’s own prices, which override the built-in ones.'),
  aliases: z
    .array(z.object({ alias: z.string(), model: z.string() }))
    .describe('Each `alias` is priced as its `model`.'),
  builtIn: z.array(modelPriceSchema),
  unpricedModels: z.array(z.string()).describe('The models that have been used and have no price.'),
  pendingSessions: z.int().describe('How many sessions have yet to be repriced, or moved to their project’s new name.'),
});

export type PriceTable = z.infer<typeof priceTableSchema>;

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

const aliasesWithPrice = ({ prices, aliases }: OwnPrices): OwnPrices['aliases'] =>
  aliases.filter(({ alias }) => prices.some(({ model }) => model === alias));

/** A pair that is already stored is let through, because two of them could otherwise not be removed one by one. */
function refuseUnusedPrice(own: OwnPrices, stored: OwnPrices): void {
  const known = aliasesWithPrice(stored).map(({ alias }) => alias);
  const added = aliasesWithPrice(own).find(({ alias }) => !known.includes(alias));
  if (!added) return;
  throw new AppError(
    'invalid_request',
    `The name ${added.alias} cannot both have a price of its own and be an alias of ${added.model}. Remove the one that you do not want first.`,
  );
}

/** Old sessions are repriced in the background, because their price version no longer matches. */
export async function saveOwnPrices(db: Db, own: OwnPrices): Promise<void> {
  refuseUnusedPrice(own, ownPricesOf(await loadSettings(db)));
  await db.transaction((tx) => replaceSetting(tx, { name: OWN_PRICES, project: TEAM, value: own }));
}
