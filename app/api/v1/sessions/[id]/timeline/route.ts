import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';
import { loadTimeline, sessionTimelineSchema } from '@/lib/views/sessions/timeline';

export const GET = route(
  {
    right: 'read',
    summary: 'A session’s time, divided between model, tools and waiting',
    params: idParams,
    response: sessionTimelineSchema,
  },
  ({ runtime, params }) => loadTimeline(runtime.db, params.id, runtime.now()),
);
