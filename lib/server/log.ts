import { rootCause } from '@/db/database';

export function logError(doing: string, error: unknown): void {
  const cause = rootCause(error);
  // A database error is explained by its code. Any other is our own fault, and needs its place in the source.
  console.error(`runvigil: ${doing} failed: ${cause.code ? `${cause.message} (${cause.code})` : cause.stack}`);
}
