import { z } from 'zod';
import { createEnrolment } from '@/lib/hosts/enrolment';
import { addressForOthers } from '@/lib/http/public-address';
import { route } from '@/lib/http/route';
import { name } from '@/lib/wire/fields';

export const POST = route(
  {
    right: 'manage',
    summary: 'Make an ingest token, with the commands that set a host up',
    body: z.object({ name }),
    audit: 'token.create',
    auditDetails: ({ body }) => ({ ...body, scope: 'ingest' }),
  },
  ({ request, runtime, body }) =>
    createEnrolment(runtime, body.name, addressForOthers(runtime.config.publicUrl, request.headers)),
);
