import { route } from '@/lib/http/route';
import { countFiring } from '@/lib/views/alerts/list';

export const GET = route({ right: 'read', summary: 'How many alerts are firing' }, ({ runtime }) =>
  countFiring(runtime.db),
);
