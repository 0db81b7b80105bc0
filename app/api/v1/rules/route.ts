import { listRules } from '@/lib/alerts/rules/store';
import { route } from '@/lib/http/route';

export const GET = route('manage', async ({ runtime }) => ({ items: await listRules(runtime.db), nextCursor: null }));
