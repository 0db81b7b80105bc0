import type { z } from 'zod';
import { describeIssue } from './input-issues';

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

export interface FieldIssue {
  /** The path to the field, such as `prices.0.model`. */
  field: string;
  /** A phrase that continues the field's name, such as "must not be empty". */
  message: string;
}

/** This is an expected failure, whose message is safe to show to the user. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryAfterSeconds?: number,
    readonly fields?: FieldIssue[],
  ) {
    super(message);
    this.name = 'AppError';
  }
}

/** Use this and not `instanceof`, because the server and Next.js each load their own copy of the class. */
export const isAppError = (error: unknown): error is AppError => error instanceof Error && error.name === 'AppError';

export const notFound = (noun: string): AppError => new AppError('not_found', `There is no ${noun} with this id.`);

const MAX_ISSUES = 3;

const issuesOf = ({ issues }: z.ZodError): FieldIssue[] =>
  issues.slice(0, MAX_ISSUES).map(({ path, message }) => ({ field: path.join('.'), message }));

const joinIssues = (issues: FieldIssue[]): string =>
  issues.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ');

export const describeIssues = (error: z.ZodError): string => joinIssues(issuesOf(error));

function invalidInput(issues: FieldIssue[]): AppError {
  const fields = issues.filter(({ field }) => field);
  return new AppError('invalid_request', joinIssues(issues), undefined, fields.length > 0 ? fields : undefined);
}

/** A form shows this error beside the field. */
export const invalidField = (field: string, message: string): AppError => invalidInput([{ field, message }]);

/** Parses what a user or an agent sent, and throws `invalid_request` if it does not fit the schema. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, {
    error: (issue) => (issue.path?.length ? describeIssue(issue) : `The request ${describeIssue(issue)}`),
  });
  if (!parsed.success) throw invalidInput(issuesOf(parsed.error));
  return parsed.data;
}
