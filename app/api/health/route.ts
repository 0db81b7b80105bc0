import { sql } from 'drizzle-orm';
import { openRoute } from '@/lib/http/route';

export const GET = openRoute(async ({ runtime }) => {
  await runtime.db.execute(sql`select 1`);
  return { status: 'ready' };
});
