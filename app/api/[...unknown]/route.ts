import { AppError } from '@/lib/base/errors';
import { errorSchema } from '@/lib/http/responses';
import { openRoute } from '@/lib/http/route';

const refuse = openRoute({ summary: 'Any other path', response: errorSchema }, () =>
  Promise.reject(new AppError('not_found', 'There is no such route.')),
);

export { refuse as DELETE, refuse as GET, refuse as PATCH, refuse as POST, refuse as PUT };
