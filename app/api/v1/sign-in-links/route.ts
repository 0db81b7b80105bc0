import { route } from '@/lib/http/route';

export const POST = route('sign_in', async ({ runtime }) => ({ url: await runtime.signIn.createLink() }));
