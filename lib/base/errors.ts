import type { z } from 'zod';

/** The API returns these codes as they are. `lib/http/responses.ts` gives each one its HTTP status. */
export type ErrorCode =
  | 'invalid_request'
  | 'private_address'
  | 'unsupported_version'
  | 'unauthenticated'
  | 'wrong_password'
  | 'cross_origin'
  | 'forbidden'
  | 'not_found'
  | 'already_user'
  | 'ephemeral'
  | 'last_admin'
  | 'not_controllable'
  | 'renamed'
  | 'required_by_policy'
  | 'stale_revision'
  | 'still_starting'
  | 'too_large'
  | 'unsupported_encoding'
  | 'overloaded'
  | 'too_many_attempts'
  | 'internal'
  | 'unavailable';

/** This is an expected failure, whose message is safe to show to the user. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
    this.name = 'AppError';
  }
}

/** Use this and not `instanceof`, because the server and Next.js each load their own copy of the class. */
export const isAppError = (error: unknown): error is AppError => error instanceof Error && error.name === 'AppError';

export const notFound = (noun: string): AppError => new AppError('not_found', `There is no ${noun} with this id.`);

export function describeIssues(error: z.ZodError): string {
  const issues = error.issues.slice(0, 3);
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message)).join('; ');
}

/** Parses what a user or an agent sent, and throws `invalid_request` if it does not fit the schema. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new AppError('invalid_request', describeIssues(parsed.error));
  return parsed.data;
}
