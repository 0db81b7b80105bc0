import { AppError } from '@/lib/base/errors';
import { openRoute } from '@/lib/http/route';

const refuse = openRoute({ summary: 'Any other path' }, () =>
  Promise.reject(new AppError('not_found', 'There is no such route.')),
);

export { refuse as DELETE, refuse as GET, refuse as PATCH, refuse as POST, refuse as PUT };
