import { z } from 'zod';
import { createToken, listTokens } from '@/lib/access/tokens';
import { readJson } from '@/lib/http/body';
import { parseOrRefuse } from '@/lib/http/errors';
import { pageQuery } from '@/lib/http/paging';
import { route } from '@/lib/http/route';
import { name } from '@/lib/wire/fields';

const body = z.object({ name, scope: z.enum(['ingest', 'read']) });

export const GET = route('manage', ({ runtime, query }) => listTokens(runtime.db, query(pageQuery)));

export const POST = route('manage', async ({ request, runtime }) => {
  const { name, scope } = parseOrRefuse(body, await readJson(request));
  const token = await createToken(runtime.db, name, scope, runtime.now());
  return Response.json(token, { status: 201, headers: { 'cache-control': 'no-store' } });
});
