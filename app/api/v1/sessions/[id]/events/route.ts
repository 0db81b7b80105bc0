import { pageQuery } from '@/lib/http/paging';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { listEvents } from '@/lib/sessions/read/events';

export const GET = route('read', ({ runtime, params, query }) =>
  listEvents(runtime.db, params(idParams).id, query(pageQuery)),
);
