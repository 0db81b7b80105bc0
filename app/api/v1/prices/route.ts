import { ownPricesSchema } from '@/lib/costs/prices/price-list';
import { loadPriceTable, saveOwnPrices } from '@/lib/costs/prices/table';
import { route } from '@/lib/http/route';

export const GET = route({ right: 'manage', summary: 'The price table' }, ({ runtime }) => loadPriceTable(runtime.db));

export const PUT = route(
  { right: 'manage', summary: 'Set your own prices and aliases', body: ownPricesSchema, audit: 'prices.set' },
  async ({ runtime, body }) => {
    await saveOwnPrices(runtime.db, body);
    return loadPriceTable(runtime.db);
  },
);
