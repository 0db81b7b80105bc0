import { route } from '@/lib/http/route';
import { filterChoices } from '@/lib/sessions/read/list';

export const GET = route('read', ({ runtime }) => filterChoices(runtime.db));
