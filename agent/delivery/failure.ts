import { parseRetryAfter } from '@/lib/base/retry-after';
import { fields, parseJson, text } from '@/lib/stream/raw';
import { UserError } from '../errors';
import type { Reply } from './request';

/**
 * `setup` and `token` need a person to fix them, `refused` concerns one batch, and only `outage` is worth retrying.
 * After `restored`, earlier events have to be sent again first.
 */
export type FailureKind = 'setup' | 'token' | 'too_large' | 'refused' | 'outage' | 'restored';

export class DeliveryError extends UserError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** Returns the error message in a server's JSON reply, if it has one. */
export const errorMessageIn = (body: string): string | undefined =>
  text(fields(fields(parseJson(body)).error).message)?.slice(0, 300);

export function failureOf(url: string, { status, headers, text: body }: Reply, now: number): DeliveryError {
  const serverMessage = errorMessageIn(body);
  const answer = `HTTP ${status}${serverMessage ? `: ${serverMessage}` : ''}`;
  if (status === 401 || status === 403) {
    return new DeliveryError(
      'token',
      `${url} refused the token (HTTP ${status}). It needs an ingest token that has not been revoked.`,
    );
  }
  if (status === 413)
    return new DeliveryError('too_large', `${url} refuses even the smallest batch as too large (${answer}).`);
  if (status === 400 || status === 415) return new DeliveryError('refused', `${url} refused a batch (${answer}).`);
  if (status < 400 || status === 404)
    return new DeliveryError(
      'outage',
      `${url} did not answer as a Runvigil server (HTTP ${status}). Check the address.`,
    );
  return new DeliveryError(
    'outage',
    `${url} answered ${answer}`,
    parseRetryAfter(headers['retry-after'], now, MAX_RETRY_AFTER_MS),
  );
}
