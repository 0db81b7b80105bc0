import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { loadTimeline } from '@/lib/sessions/read/timeline';

export const GET = route(
  { right: 'read', summary: 'A session’s time, divided between model, tools and waiting', params: idParams },
  ({ runtime, params }) => loadTimeline(runtime.db, params.id, runtime.now()),
);
