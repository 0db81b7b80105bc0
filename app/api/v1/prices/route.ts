import { ownPricesSchema } from '@/lib/costs/prices/book';
import { loadPriceTable, saveOwnPrices } from '@/lib/costs/prices/table';
import { route } from '@/lib/http/route';

export const GET = route('manage', ({ runtime }) => loadPriceTable(runtime.db));

export const PUT = route('manage', async ({ runtime, body }) => {
  await saveOwnPrices(runtime.db, await body(ownPricesSchema));
  return loadPriceTable(runtime.db);
});
