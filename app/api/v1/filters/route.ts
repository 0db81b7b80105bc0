import { route } from '@/lib/http/route';
import { filterChoices, filterChoicesSchema } from '@/lib/views/filters/choices';

export const GET = route(
  { right: 'read', summary: 'The values that filters offer', response: filterChoicesSchema },
  ({ runtime }) => filterChoices(runtime.db),
);
