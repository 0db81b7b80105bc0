// Writes one JSON object per line. Callers never pass a body, a header or a query, which may hold content or secrets.

import { type DestinationStream, pino } from 'pino';
import { rootCause } from '@/db/database';
import { type Log, withoutValues } from '@/lib/base/log';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

function describe(error: unknown): object {
  const cause: Error & { code?: string; table_name?: string; constraint_name?: string } = rootCause(error);
  const { name, message, code, table_name: table, constraint_name: constraint, stack = '' } = cause;
  // An error with a code needs no stack. Any other is probably a bug, so its stack is logged.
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
    debug: (fields, message) => logger.debug(fields, message),
    info: (fields, message) => logger.info(fields, message),
    warn: (fields, message) => logger.warn(fields, message),
    failure: (action, error) => logger.error({ error: describe(error) }, `${action} failed`),
  };
}
