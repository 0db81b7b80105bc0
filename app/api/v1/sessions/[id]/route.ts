import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { loadSession, sessionDetailSchema } from '@/lib/views/sessions/detail';

export const GET = route(
  { right: 'read', summary: 'A session, by the CLI’s id', params: idParams, response: sessionDetailSchema },
  ({ runtime, params, readContext }) => loadSession(runtime.db, params.id, readContext),
);
