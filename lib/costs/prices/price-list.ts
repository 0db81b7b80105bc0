// Combines the built-in prices with the team's own prices and aliases.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { mergeBy } from '@/lib/base/collections';
import { PRICES, type Price } from '@/lib/pricing/built-in';
import { canonicalModel } from '@/lib/pricing/models';
import { type Settings, TEAM } from '@/lib/settings/settings';
import { name } from '@/lib/wire/fields';

const MAX_ENTRIES = 200;

const model = z.string().trim().pipe(name).transform(canonicalModel);
const rate = z.number().min(0).max(10_000);
const rates = z
  .tuple([rate, rate, rate, rate, rate])
  .describe('US dollars per million tokens: input, output, cache read, 5-minute cache write, 1-hour cache write.');
const factor = z.number().min(0).max(100).optional();

export const modelPriceSchema = z.object({
  model: z.string(),
  from: z.iso.date().optional().describe('The first day (UTC) on which the price applies.'),
  rates,
  longPrompt: z
    .strictObject({ over: z.int().min(1).max(1e9), rates })
    .optional()
    .describe('Replaces `rates` for a request whose prompt has more tokens than `over`.'),
  fastFactor: factor.describe('Multiplies the rates in fast mode.'),
  usOnlyFactor: factor.describe('Multiplies the rates for US-only inference.'),
  webSearchUsd: z.number().min(0).max(10).optional().describe('The price of one web search.'),
});

const ownPrice = z.strictObject({ ...modelPriceSchema.shape, model });

const isDistinct = (keys: string[]): boolean => new Set(keys).size === keys.length;

export const ownPricesSchema = z
  .strictObject({
    prices: z
      .array(ownPrice)
      .max(MAX_ENTRIES)
      .refine(
        (all) => isDistinct(all.map((price) => `${price.model} ${price.from}`)),
        'must not have two for one model from the same day',
      )
      .default([]),
    aliases: z
      .array(z.strictObject({ alias: model, model }))
      .max(MAX_ENTRIES)
      .refine((all) => isDistinct(all.map(({ alias }) => alias)), 'must not have one name twice')
      .default([]),
  })
  .superRefine(({ prices, aliases }, context) => {
    const priced = new Set([...prices.map((price) => price.model), ...PRICES.flatMap(({ models }) => models)]);
    for (const { alias, model } of aliases) {
      if (!priced.has(model)) context.addIssue(`The alias ${alias} cannot stand for ${model}, which has no price`);
      else if (aliases.some((other) => other.alias === model))
        context.addIssue(`The alias ${alias} cannot stand for ${model}, which is an alias itself`);
    }
  });

export type OwnPrices = z.output<typeof ownPricesSchema>;
export type OwnPrice = OwnPrices['prices'][number];

export interface PriceList {
  prices: Price[];
  /** The version changes whenever the prices do, including after an upgrade that brings new built-in ones. */
  version: string;
}

export const OWN_PRICES = 'prices';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [OWN_PRICES]: OwnPrices;
  }
}

/** Names are made canonical again, because a later release may know more spellings than the one that stored them. */
export function ownPricesOf(settings: Settings): OwnPrices {
  const { prices = [], aliases = [] }: Partial<OwnPrices> = settings.own(OWN_PRICES, TEAM);
  const keepFirst = <Item>(first: Item): Item => first;
  const named = prices.map((price) => ({ ...price, model: canonicalModel(price.model) }));
  const pairs = aliases.map(({ alias, model }) => ({ alias: canonicalModel(alias), model: canonicalModel(model) }));
  return {
    prices: mergeBy(named, ({ model, from }) => `${model} ${from}`, keepFirst),
    aliases: mergeBy(
      pairs.filter(({ alias, model }) => alias !== model),
      ({ alias }) => alias,
      keepFirst,
    ),
  };
}

export function priceListOf(settings: Settings): PriceList {
  const { prices: own, aliases } = ownPricesOf(settings);
  // If two prices start on the same day the first one wins, so the team's come first.
  const prices = [...own.map(({ model, ...price }) => ({ ...price, models: [model] })), ...PRICES].map((price) => ({
    ...price,
    models: [
      ...price.models.filter((name) => !aliases.some(({ alias }) => alias === name)),
      ...aliases.flatMap(({ alias, model }) => (price.models.includes(model) ? alias : [])),
    ],
  }));
  return { prices, version: createHash('sha256').update(JSON.stringify(prices)).digest('base64url').slice(0, 12) };
}
