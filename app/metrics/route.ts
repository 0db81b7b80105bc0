import { route } from '@/lib/http/route';

const TYPE = 'text/plain; version=0.0.4; charset=utf-8';

export const GET = route(
  {
    right: 'read',
    needsAllProjects: true,
    summary: 'The fleet’s state and the server’s own, for Prometheus',
    response: TYPE,
  },
  async ({ runtime }) =>
    new Response(await runtime.metrics.render(runtime), {
      headers: { 'content-type': TYPE, 'cache-control': 'no-store' },
    }),
);
