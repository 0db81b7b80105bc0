import { route } from '@/lib/http/route';
import { undoRename } from '@/lib/pipeline/rename-project';
import { idParams } from '@/lib/query/params';

export const DELETE = route(
  {
    right: 'manage',
    summary: 'Undo a project’s renaming or merger',
    params: idParams,
    status: 204,
    audit: 'project.split',
  },
  async ({ runtime, params }) => {
    await runtime.bus.publish(await undoRename(runtime.db, params.id));
    await runtime.bus.publishAccess();
  },
);
