import { HttpError } from '@/lib/http/errors';
import { openRoute } from '@/lib/http/route';

const notFound = openRoute(() => Promise.reject(new HttpError(404, 'not_found', 'There is no such route.')));

export { notFound as DELETE, notFound as GET, notFound as PATCH, notFound as POST, notFound as PUT };
