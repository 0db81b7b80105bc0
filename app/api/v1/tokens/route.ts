import { z } from 'zod';
import { createToken, listTokens } from '@/lib/access/tokens';
import { pageQuery } from '@/lib/http/paging';
import { created, route } from '@/lib/http/route';
import { name } from '@/lib/wire/fields';

const newToken = z.object({ name, scope: z.enum(['ingest', 'read']) });

export const GET = route('manage', ({ runtime, query }) => listTokens(runtime.db, query(pageQuery)));

export const POST = route('manage', async ({ runtime, body }) => {
  const { name, scope } = await body(newToken);
  return created(await createToken(runtime.db, name, scope, runtime.now()));
});
