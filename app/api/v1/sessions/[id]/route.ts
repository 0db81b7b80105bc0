import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { loadSession } from '@/lib/sessions/read/detail';

export const GET = route('read', ({ runtime, params }) => loadSession(runtime.db, params(idParams).id, runtime.now()));
