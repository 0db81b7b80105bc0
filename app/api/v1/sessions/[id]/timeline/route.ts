import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { loadTimeline } from '@/lib/sessions/read/timeline';

export const GET = route('read', ({ runtime, params }) => loadTimeline(runtime.db, params(idParams).id, runtime.now()));
