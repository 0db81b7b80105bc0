import { z } from 'zod';
import { route } from '@/lib/http/route';
import { renameProject } from '@/lib/pipeline/rename-project';
import { idParams, timeZoneParam, trimmedName } from '@/lib/query/params';
import { loadProject, projectDetailSchema } from '@/lib/views/projects/detail';

const renameSchema = z.strictObject({
  name: trimmedName.refine((text) => text !== '.' && text !== '..', 'cannot be part of an address'),
});

export const GET = route(
  {
    right: 'read',
    summary: 'A project, with its budget and forecast',
    params: idParams,
    query: z.object({ timeZone: timeZoneParam }),
    response: projectDetailSchema,
  },
  ({ runtime, params, query }) => loadProject(runtime.db, params.id, query.timeZone, runtime.now()),
);

export const PATCH = route(
  {
    right: 'manage',
    summary: 'Rename a project, or merge it into another',
    params: idParams,
    body: renameSchema,
    status: 204,
    audit: 'project.rename',
  },
  async ({ runtime, params: { id: from }, body: { name: to } }) => {
    await runtime.bus.publish(await renameProject(runtime.db, { from, to }));
    await runtime.bus.publishAccess();
  },
);
