import { z } from 'zod';
import { route } from '@/lib/http/route';
import { shareableUrl } from '@/lib/http/shareable-url';
import { trimmedName } from '@/lib/query/params';
import { createEnrolment, enrolmentSchema } from '@/lib/server/enrolment';

export const POST = route(
  {
    right: 'manage',
    summary: 'Make an ingest token, with the commands that set a host up',
    body: z.object({ name: trimmedName }),
    response: enrolmentSchema,
    audit: 'token.create',
    auditDetails: ({ body }) => ({ ...body, scope: 'ingest' }),
  },
  ({ request, runtime, principal, body }) =>
    createEnrolment(
      runtime,
      { name: body.name, createdBy: principal.name, madeByUserId: principal.signIn?.userId },
      shareableUrl(runtime.config.publicUrl, request.headers),
    ),
);
