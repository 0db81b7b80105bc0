import { createSilence, listSilences, silenceSchema } from '@/lib/alerts/silences';
import { pageQuery } from '@/lib/http/paging';
import { created, route } from '@/lib/http/route';

export const GET = route('read', ({ runtime, query }) => listSilences(runtime.db, query(pageQuery), runtime.now()));

export const POST = route('respond', async ({ runtime, body }) => {
  const silence = await createSilence(runtime.db, await body(silenceSchema), runtime.now());
  await runtime.bus.publishOther();
  return created(silence);
});
