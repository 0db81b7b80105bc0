import { ownPricesSchema } from '@/lib/costs/prices/price-list';
import { loadPriceTable, priceTableSchema, saveOwnPrices } from '@/lib/costs/prices/table';
import { route } from '@/lib/http/route';

export const GET = route({ right: 'manage', summary: 'The price table', response: priceTableSchema }, ({ runtime }) =>
  loadPriceTable(runtime.db),
);

export const PUT = route(
  {
    right: 'manage',
    summary: 'Set your own prices and aliases',
    body: ownPricesSchema,
    response: priceTableSchema,
    audit: 'prices.set',
  },
  async ({ runtime, body }) => {
    await saveOwnPrices(runtime.db, body);
    return loadPriceTable(runtime.db);
  },
);
