import { route } from '@/lib/http/route';
import { loadOutcomes } from '@/lib/views/sessions/outcomes';
import { outcomesRequestSchema, outcomesSchema } from '@/lib/wire/outcomes';

export const POST = route(
  {
    right: 'ingest',
    summary: 'The status and cost of the sessions that an agent has just recorded',
    body: outcomesRequestSchema,
    response: outcomesSchema,
    audit: null,
  },
  ({ runtime: { db }, body, readContext }) => loadOutcomes(db, body.sourceIds, readContext),
);
