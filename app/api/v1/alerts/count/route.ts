import { countFiring } from '@/lib/alerts/read/list';
import { route } from '@/lib/http/route';

export const GET = route({ right: 'read', summary: 'How many alerts are firing' }, ({ runtime }) =>
  countFiring(runtime.db),
);
