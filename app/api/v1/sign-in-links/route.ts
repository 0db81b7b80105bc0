import { route } from '@/lib/http/route';

export const POST = route(
  { right: 'operate', summary: 'Make a link that signs the first admin in', audit: 'link.create' },
  async ({ runtime }) => ({ url: await runtime.signIn.createLink() }),
);
