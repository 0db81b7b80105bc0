import { z } from 'zod';
import { attachment } from '@/lib/http/download';
import { route } from '@/lib/http/route';
import { everyPage, pageQuery } from '@/lib/query/paging';
import { idParams } from '@/lib/query/params';
import { eventPageSchema, eventQuerySchema, listEvents } from '@/lib/views/sessions/events';

/** Events can be large, so an export reads fewer of them at a time than it does of other lists. */
const EXPORT_STEP = 200;

const query = eventQuerySchema.extend({ ...pageQuery.shape, format: z.literal('jsonl').optional() });

export const GET = route(
  {
    right: 'content',
    summary: 'A session’s events in order, with their content',
    params: idParams,
    query,
    response: eventPageSchema,
  },
  async ({ runtime: { db }, params: { id }, query }) => {
    const page = await listEvents(db, id, query);
    if (!query.format) return page;

    async function* lines(): AsyncGenerator<string> {
      for await (const events of everyPage(({ cursor }) => listEvents(db, id, { cursor, limit: EXPORT_STEP })))
        yield events.map((event) => `${JSON.stringify({ version: 1, sessionId: id, ...event })}\n`).join('');
    }
    return attachment(`session-${id.replace(/[^\w-]/g, '_').slice(0, 64)}`, 'jsonl', lines());
  },
);
