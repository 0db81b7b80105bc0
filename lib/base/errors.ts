import type { z } from 'zod';

/** An answer other than success, with a message that names the cause. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
    this.name = 'HttpError';
  }
}

/** By name, because the server and Next.js each load their own copy of the class. */
export const isHttpError = (error: unknown): error is HttpError => error instanceof Error && error.name === 'HttpError';

export const notFound = (noun: string): HttpError =>
  new HttpError(404, 'not_found', `There is no ${noun} with this id.`);

export function explain(error: z.ZodError): string {
  const issues = error.issues.slice(0, 3);
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ');
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new HttpError(400, 'invalid_request', explain(parsed.error));
  return parsed.data;
}
