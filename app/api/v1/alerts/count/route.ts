import { countFiring } from '@/lib/alerts/read/list';
import { route } from '@/lib/http/route';

export const GET = route('read', ({ runtime }) => countFiring(runtime.db));
