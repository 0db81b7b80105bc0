import { route } from '@/lib/http/route';
import { filterChoices } from '@/lib/sessions/read/choices';

export const GET = route({ right: 'read', summary: 'The values that filters offer' }, ({ runtime }) =>
  filterChoices(runtime.db),
);
