import { z } from 'zod';
import { route } from '@/lib/http/route';
import { count, name } from '@/lib/wire/fields';
import { MAX_CHUNK_LENGTH } from '@/lib/wire/typing';

const textChunkSchema = z.object({
  sessionId: name,
  messageId: name,
  kind: z.enum(['answer', 'thinking']),
  ordinal: count,
  offset: count,
  text: z.string().max(MAX_CHUNK_LENGTH),
});

export const POST = route(
  {
    right: 'ingest',
    summary: 'Pass on text that is being typed',
    body: z.object({ pieces: z.array(textChunkSchema).max(8) }),
    response: z.object({ watched: z.boolean().describe('Whether anyone has one of these sessions open.') }),
    audit: null,
  },
  async ({ runtime: { bus }, body }) => {
    const watched = body.pieces.filter(({ sessionId }) => bus.isWatched(sessionId));
    for (const chunk of watched) await bus.publishTextChunk(chunk);
    return { watched: watched.length > 0 };
  },
);
