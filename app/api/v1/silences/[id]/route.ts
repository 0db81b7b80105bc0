import { endSilence } from '@/lib/alerts/silences';
import { notFound } from '@/lib/base/errors';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const DELETE = route(
  { right: 'respond', summary: 'End a silence', params: idParams, status: 204, audit: 'silence.end' },
  async ({ runtime, params }) => {
    if (!(await endSilence(runtime.db, params.id))) throw notFound('silence');
    await runtime.bus.publishOther();
  },
);
