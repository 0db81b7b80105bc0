import { z } from 'zod';
import { createToken, listTokens } from '@/lib/access/tokens';
import { ANY_LIST, NEW_TOKEN } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';
import { givenName } from '@/lib/query/params';

const body = z.object({ name: givenName, scope: z.enum(['ingest', 'read']) });

export const GET = route(
  { right: 'manage', summary: 'List tokens, without their secrets', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listTokens(runtime.db, query),
);

export const POST = route(
  {
    right: 'manage',
    summary: 'Make a token, which is shown once',
    body,
    status: 201,
    response: NEW_TOKEN,
    audit: 'token.create',
  },
  ({ runtime, principal, body }) => createToken(runtime.db, { ...body, createdBy: principal.name }, runtime.now()),
);
