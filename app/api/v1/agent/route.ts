import { route } from '@/lib/http/route';
import { readAgent } from '@/lib/server/enrolment';

const HEADERS = {
  'content-type': 'text/javascript',
  'content-disposition': 'attachment; filename="runvigil.cjs"',
  'cache-control': 'no-store',
};

export const GET = route(
  { right: 'ingest', summary: 'Download the agent, as one file', response: 'text/javascript' },
  async ({ runtime }) => new Response(new Uint8Array(await readAgent(runtime)), { headers: HEADERS }),
);
