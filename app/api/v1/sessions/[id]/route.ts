import { SESSION } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { loadSession } from '@/lib/views/sessions/detail';

export const GET = route(
  { right: 'read', summary: 'A session, by the CLI’s id', params: idParams, response: SESSION },
  ({ runtime, params, readContext }) => loadSession(runtime.db, params.id, readContext),
);
