import { route } from '@/lib/http/route';
import { previewRemoval, removalQuerySchema, removalSchema } from '@/lib/views/storage';

export const GET = route(
  {
    right: 'manage',
    summary: 'What retention would remove now with these limits',
    query: removalQuerySchema,
    response: removalSchema,
  },
  ({ runtime, query }) => previewRemoval(runtime.db, query, runtime.now()),
);
