import { z } from 'zod';
import { addressForHosts, createEnrolment } from '@/lib/hosts/enrolment';
import { route } from '@/lib/http/route';
import { name } from '@/lib/wire/fields';

export const POST = route('manage', async ({ request, runtime, body }) => {
  const given = await body(z.object({ name }));
  return createEnrolment(runtime, given.name, addressForHosts(runtime.config.publicUrl, request.headers.get('origin')));
});
