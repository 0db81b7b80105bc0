import { route } from '@/lib/http/route';
import { countFiring, firingCountSchema } from '@/lib/views/alerts/list';

export const GET = route(
  { right: 'read', summary: 'How many alerts are firing', response: firingCountSchema },
  ({ runtime }) => countFiring(runtime.db),
);
