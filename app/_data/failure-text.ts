// Puts a failed request into sentences that say what to do.
import type { FieldIssue } from '@/lib/base/errors';

export const UNREACHABLE = 'The server cannot be reached. Check your connection, and try again.';

export const asSentence = (text: string): string =>
  text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');

/** Turns `prices.2.fastFactor` into "fast factor". */
export const fieldInWords = (field: string): string =>
  (field.split('.').findLast((part) => !/^\d+$/.test(part)) ?? field).replace(
    /[A-Z]/g,
    (letter) => ` ${letter.toLowerCase()}`,
  );

/** There is no `error` if something else answered in the server's place, such as a proxy. */
export function describeFailure(status: number, error?: { message?: string; fields?: FieldIssue[] }): string {
  if (error?.fields?.length)
    return error.fields.map(({ field, message }) => asSentence(`${fieldInWords(field)} ${message}`)).join(' ');
  return asSentence(error?.message ?? `The server did not answer as expected (HTTP ${status}). Try again in a moment.`);
}
