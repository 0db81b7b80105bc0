import { listRules, ruleSummarySchema } from '@/lib/alerts/config-store';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';

export const GET = route(
  { right: 'manage', summary: 'List the alert rules', response: pageSchema(ruleSummarySchema) },
  async ({ runtime }) => ({ items: await listRules(runtime.db), nextCursor: null }),
);
