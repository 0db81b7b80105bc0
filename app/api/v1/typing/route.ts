import { z } from 'zod';
import { route } from '@/lib/http/route';
import { count, name } from '@/lib/wire/fields';
import { MAX_CHUNK_LENGTH } from '@/lib/wire/typing';

const piece = z.object({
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
    body: z.object({ pieces: z.array(piece).max(8) }),
    audit: null,
  },
  async ({ runtime: { bus }, body }) => {
    const watched = body.pieces.filter(({ sessionId }) => bus.isWatched(sessionId));
    for (const one of watched) await bus.publishTextChunk(one);
    return { watched: watched.length > 0 };
  },
);
