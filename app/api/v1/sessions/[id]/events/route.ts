import { z } from 'zod';
import { attachment, everyPage } from '@/lib/http/download';
import { pageQuery } from '@/lib/http/paging';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';
import { eventQuerySchema, listEvents } from '@/lib/sessions/read/events';

/** Events can be large, so fewer at a time than other lists. */
const EXPORT_STEP = 200;

export const GET = route('read', async ({ runtime: { db }, params, query }) => {
  const { id } = params(idParams);
  const page = await listEvents(db, id, { ...query(eventQuerySchema), ...query(pageQuery) });
  if (!query(z.object({ format: z.literal('jsonl').optional() })).format) return page;

  async function* lines(): AsyncGenerator<string> {
    for await (const events of everyPage(({ cursor }) => listEvents(db, id, { cursor, limit: EXPORT_STEP })))
      yield events.map((event) => `${JSON.stringify({ version: 1, sessionId: id, ...event })}\n`).join('');
  }
  return attachment(`session-${id.replace(/[^\w-]/g, '_').slice(0, 64)}`, 'jsonl', lines());
});
