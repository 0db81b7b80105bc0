import { route } from '@/lib/http/route';
import { filterChoices } from '@/lib/views/sessions/choices';

export const GET = route({ right: 'read', summary: 'The values that filters offer' }, ({ runtime }) =>
  filterChoices(runtime.db),
);
