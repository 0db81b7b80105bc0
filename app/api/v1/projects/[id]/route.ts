import { z } from 'zod';
import { idParams, timeZoneParam } from '@/lib/http/params';
import { noContent, route } from '@/lib/http/route';
import { loadProject } from '@/lib/projects/detail';
import { renameProject } from '@/lib/projects/rename';
import { name } from '@/lib/wire/fields';

const renameSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .pipe(name)
    .refine((text) => text !== '.' && text !== '..', 'cannot be part of an address'),
});

export const GET = route('read', ({ runtime, params, query }) =>
  loadProject(runtime.db, params(idParams).id, query(z.object({ timeZone: timeZoneParam })).timeZone, runtime.now()),
);

export const PATCH = route('manage', async ({ runtime, params, body }) => {
  const from = params(idParams).id;
  const { name: to } = await body(renameSchema);
  if (to !== from) await runtime.bus.publish(await renameProject(runtime.db, { from, to }));
  return noContent();
});
