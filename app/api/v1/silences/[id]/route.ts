import { endSilence } from '@/lib/alerts/silences';
import { notFound } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { noContent, route } from '@/lib/http/route';

export const DELETE = route('respond', async ({ runtime, params }) => {
  if (!(await endSilence(runtime.db, params(idParams).id))) throw notFound('silence');
  await runtime.bus.publishOther();
  return noContent();
});
