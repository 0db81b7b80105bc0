import { listRules } from '@/lib/alerts/config-store';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'manage', summary: 'List the alert rules', response: ANY_LIST },
  async ({ runtime }) => ({ items: await listRules(runtime.db), nextCursor: null }),
);
