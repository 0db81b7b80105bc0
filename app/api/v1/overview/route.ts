import { route } from '@/lib/http/route';
import { loadOverview } from '@/lib/sessions/read/overview';

export const GET = route('read', ({ runtime }) => loadOverview(runtime.db, runtime.now()));
