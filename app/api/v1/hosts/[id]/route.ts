import { z } from 'zod';
import { retireHost, setAlwaysOn } from '@/lib/hosts/store';
import { notFound } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { noContent, route } from '@/lib/http/route';

export const PATCH = route('manage', async ({ runtime, params, body }) => {
  const { alwaysOn } = await body(z.strictObject({ alwaysOn: z.boolean() }));
  await setAlwaysOn(runtime.db, params(idParams).id, alwaysOn);
  return noContent();
});

export const DELETE = route('manage', async ({ runtime, params }) => {
  if (!(await retireHost(runtime.db, params(idParams).id, runtime.now()))) throw notFound('host');
  return noContent();
});
