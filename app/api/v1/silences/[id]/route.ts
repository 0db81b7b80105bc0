import { endSilence } from '@/lib/alerts/silences';
import { notFound } from '@/lib/http/errors';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const DELETE = route(
  { right: 'respond', summary: 'End a silence', params: idParams, status: 204, audit: 'silence.end' },
  async ({ runtime, params }) => {
    if (!(await endSilence(runtime.db, params.id))) throw notFound('silence');
    await runtime.bus.publishOther();
  },
);
