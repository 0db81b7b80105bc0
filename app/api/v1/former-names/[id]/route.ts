import { idParams } from '@/lib/http/params';
import { noContent, route } from '@/lib/http/route';
import { undoRename } from '@/lib/projects/rename';

export const DELETE = route('manage', async ({ runtime, params }) => {
  await undoRename(runtime.db, params(idParams).id);
  return noContent();
});
