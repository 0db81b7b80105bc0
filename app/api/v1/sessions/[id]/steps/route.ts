import { loadSteps } from '@/lib/costs/read/steps';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const GET = route('read', ({ runtime, params }) => loadSteps(runtime.db, params(idParams).id));
