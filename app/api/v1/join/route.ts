import { enterWithInvitation, joiningSchema } from '@/lib/access/enter';
import { withCookies } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

export const POST = openRoute(
  { summary: 'Accept an invitation, and sign in', body: joiningSchema, status: 204 },
  async ({ runtime, body }) => withCookies(await enterWithInvitation(runtime, body)),
);
