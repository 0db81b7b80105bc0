import { SESSION } from '@/lib/http/contract';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { loadSession } from '@/lib/sessions/read/detail';

export const GET = route(
  { right: 'read', summary: 'A session, by the CLI’s id', params: idParams, gives: SESSION },
  ({ runtime, params, viewpoint }) => loadSession(runtime.db, params.id, viewpoint),
);
