// Tells from an error's code whether the database failed, or only one piece of work.
import { rootCause } from './database';

const DOWN = /^(?:ECONN|ETIMEDOUT|EPIPE|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EAI_AGAIN|CONNECTION_|08|57P)/;
const UNWRITABLE = /^(?:53100|25006|58)/;

const OUTAGES: [codes: RegExp, cause: string][] = [
  [/^53100/, 'its disk is full'],
  [/^25006/, 'it is read-only'],
  [/^58/, 'it cannot use its disk'],
  [/^53/, 'it has run out of memory or connections'],
  [/^(?:(?:CONNECT|QUERY|QUEUE)_TIMEOUT|CANCEL_UNANSWERED|57014)/, 'it does not answer in time'],
  [DOWN, 'the connection to it failed'],
];

/** These codes mean a lost race, a wait for a lock, or a schema or a privilege that is wrong for every row. */
const NOT_ABOUT_DATA = /^(?:40|55P03|42|28|3D)/;

const codeOf = (error: unknown): string => String(rootCause(error).code ?? '');

/** Returns a sentence that names the cause if the database or the connection failed, and not the query itself. */
export function describeOutage(error: unknown): string | undefined {
  const [, cause] = OUTAGES.find(([codes]) => codes.test(codeOf(error))) ?? [];
  return cause && `The database is not available: ${cause}.`;
}

export const isDatabaseUnavailable = (error: unknown): boolean => describeOutage(error) !== undefined;

export const isConnectionFailure = (error: unknown): boolean => DOWN.test(codeOf(error));

/** Returns true if the database may still answer reads, but can store nothing. */
export const isDatabaseUnwritable = (error: unknown): boolean => UNWRITABLE.test(codeOf(error));

/** Returns true if the same work would probably fail again, while work on other rows would not. */
export const isCausedByData = (error: unknown): boolean =>
  !isDatabaseUnavailable(error) && !NOT_ABOUT_DATA.test(codeOf(error));
