import { route } from '@/lib/http/route';
import { filterChoices } from '@/lib/sessions/read/choices';

export const GET = route('read', ({ runtime }) => filterChoices(runtime.db));
