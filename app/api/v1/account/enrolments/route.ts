import { z } from 'zod';
import { userIdOf } from '@/lib/http/person';
import { route } from '@/lib/http/route';
import { shareableUrl } from '@/lib/http/shareable-url';
import { trimmedName } from '@/lib/query/params';
import { createEnrolment, enrolmentSchema } from '@/lib/server/enrolment';

export const POST = route(
  {
    right: 'own',
    summary: 'Make a personal token, with the command that sets up a machine of your own',
    body: z.object({ name: trimmedName }),
    response: enrolmentSchema,
    audit: 'token.create',
    auditDetails: ({ body }) => ({ ...body, scope: 'ingest', personal: true }),
  },
  ({ request, runtime, principal, body: { name } }) => {
    const userId = userIdOf(principal);
    return createEnrolment(
      runtime,
      { name, createdBy: principal.name, madeByUserId: userId, personId: userId },
      shareableUrl(runtime.config.publicUrl, request.headers),
    );
  },
);
