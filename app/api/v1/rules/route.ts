import { listRules } from '@/lib/alerts/rules/store';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'manage', summary: 'List the alert rules', gives: ANY_LIST },
  async ({ runtime }) => ({ items: await listRules(runtime.db), nextCursor: null }),
);
