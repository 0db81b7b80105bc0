import { rootCause } from '@/db/database';
import { PrivateAddressError } from './address';

/** `result` is stored and shown, so it holds nothing of the target: no address, and no free text from the far end. */
export type Outcome =
  | { verdict: 'sent'; result: string }
  | { verdict: 'retry'; result: string; waitMs?: number }
  | { verdict: 'refused'; result: string }
  /** The channel itself is gone, and is switched off. */
  | { verdict: 'gone'; result: string };

const CAUSES = new Map([
  ['ECONNREFUSED', 'The connection was refused'],
  ['ECONNRESET', 'The connection was cut'],
  ['ENOTFOUND', 'The host name is not known'],
  ['ABORT_ERR', 'No answer in time'],
]);

export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof PrivateAddressError) return { verdict: 'refused', result: error.message };
  if (error instanceof Error && /certificate/i.test(error.message))
    return { verdict: 'retry', result: 'Its TLS certificate is not trusted' };
  const code = (error as NodeJS.ErrnoException).code ?? rootCause(error).code ?? '';
  return {
    verdict: 'retry',
    result: CAUSES.get(code) ?? `The connection failed${/^\w+$/.test(code) ? ` (${code})` : ''}`,
  };
}
