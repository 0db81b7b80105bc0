import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { undoRename } from '@/lib/projects/rename';

export const DELETE = route(
  {
    right: 'manage',
    summary: 'Undo a project’s renaming or merger',
    params: idParams,
    status: 204,
    audit: 'project.split',
  },
  async ({ runtime, params }) => {
    await undoRename(runtime.db, params.id);
  },
);
