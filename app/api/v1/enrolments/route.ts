import { z } from 'zod';
import { addressForHosts, createEnrolment } from '@/lib/hosts/enrolment';
import { readJson } from '@/lib/http/body';
import { parseOrRefuse } from '@/lib/http/errors';
import { route } from '@/lib/http/route';
import { name } from '@/lib/wire/fields';

export const POST = route('manage', async ({ request, runtime }) => {
  const body = parseOrRefuse(z.object({ name }), await readJson(request));
  return createEnrolment(runtime, body.name, addressForHosts(runtime.config.publicUrl, request.headers.get('origin')));
});
