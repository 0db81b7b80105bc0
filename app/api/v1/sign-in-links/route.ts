import { z } from 'zod';
import { route } from '@/lib/http/route';

export const POST = route(
  {
    right: 'operate',
    summary: 'Make a link that signs the first admin in',
    response: z.object({ url: z.string().describe('It works once, within a day.') }),
    audit: 'link.create',
  },
  async ({ runtime }) => ({ url: await runtime.signIn.createLink() }),
);
