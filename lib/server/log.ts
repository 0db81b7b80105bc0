// One JSON object a line. Nothing here is given a body, a header or a query, so it can hold no content and no secret.

import { type DestinationStream, pino } from 'pino';
import { rootCause } from '@/db/database';
import type { Log } from '@/lib/base/log';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Postgres and JSON.parse quote the value that they could not take. */
const withoutValues = (message: string): string => message.replace(/["'`].*["'`]/s, '…').slice(0, 300);

function describe(error: unknown): object {
  const cause: Error & { code?: string; table_name?: string; constraint_name?: string } = rootCause(error);
  const { name, message, code, table_name: table, constraint_name: constraint, stack = '' } = cause;
  // A database error is explained by its code. Any other is our own fault, and needs its place in the source.
  const frames = code
    ? undefined
    : stack
        .replace(message, '')
        .match(/(?<=^ {4}at ).+/gm)
        ?.slice(0, 10);
  return { name, message: withoutValues(message), code, table, constraint, frames };
}

export function createLog(level: LogLevel, destination: DestinationStream): Log {
  const logger = pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    destination,
  );
  return {
    debug: (facts, message) => logger.debug(facts, message),
    info: (facts, message) => logger.info(facts, message),
    warn: (facts, message) => logger.warn(facts, message),
    failure: (doing, error) => logger.error({ error: describe(error) }, `${doing} failed`),
  };
}
