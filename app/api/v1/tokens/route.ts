import { z } from 'zod';
import { grantsParam } from '@/lib/access/grants';
import { createToken, newTokenSchema, tokenScopeSchema } from '@/lib/access/tokens';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { trimmedName } from '@/lib/query/params';
import { listTokens, tokenSummarySchema } from '@/lib/views/tokens';

const body = z
  .object({ name: trimmedName, scope: tokenScopeSchema, projects: grantsParam })
  .refine(({ scope, projects }) => scope === 'read' || !projects, {
    path: ['projects'],
    error: 'only a read token can be limited to projects',
  });

export const GET = route(
  {
    right: 'manage',
    summary: 'List tokens, without their secrets',
    query: pageQuery,
    response: pageSchema(tokenSummarySchema),
  },
  ({ runtime, query }) => listTokens(runtime.db, query),
);

export const POST = route(
  {
    right: 'manage',
    summary: 'Make a token, which is shown once',
    body,
    status: 201,
    response: newTokenSchema,
    audit: 'token.create',
  },
  ({ runtime, principal, body }) =>
    createToken(
      runtime.db,
      { ...body, createdBy: principal.name, madeByUserId: principal.signIn?.userId },
      runtime.now(),
    ),
);
