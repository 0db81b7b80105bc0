import { costReview } from '@/lib/costs/read/review';
import { scopeSchema } from '@/lib/costs/read/scope';
import { route } from '@/lib/http/route';

export const GET = route('read', ({ runtime, query }) => costReview(runtime.db, query(scopeSchema)));
