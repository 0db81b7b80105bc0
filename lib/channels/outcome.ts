import { rootCause } from '@/db/database';
import { PrivateAddressError } from './address';

/** `result` is stored and shown, so it must not contain the target's address or any free text from the receiver. */
export type Outcome =
  /** `fault` says who was left out. It is shown only with the channel's settings, so it may name recipients. */
  | { kind: 'sent'; result: string; fault?: string }
  | { kind: 'retry'; result: string; waitMs?: number }
  | { kind: 'refused'; result: string }
  /** The destination no longer exists, so the channel is switched off. */
  | { kind: 'gone'; result: string };

const CAUSES = new Map([
  ['ECONNREFUSED', 'The connection was refused'],
  ['ECONNRESET', 'The connection was cut'],
  ['ENOTFOUND', 'The host name is not known'],
  ['ABORT_ERR', 'No answer in time'],
]);

export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof PrivateAddressError) return { kind: 'refused', result: error.message };
  if (error instanceof Error && /certificate/i.test(error.message))
    return { kind: 'retry', result: 'Its TLS certificate is not trusted' };
  const code = (error as NodeJS.ErrnoException).code ?? rootCause(error).code ?? '';
  return {
    kind: 'retry',
    result: CAUSES.get(code) ?? `The connection failed${/^\w+$/.test(code) ? ` (${code})` : ''}`,
  };
}
