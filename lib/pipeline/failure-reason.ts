import { rootCause } from '@/db/database';
import { describeOutage } from '@/db/failure';
import { withoutValues } from '@/lib/base/log';
import { storable } from '@/lib/wire/text';

/** Says why some work failed, in words that hold no session content and so can be stored and shown. */
export function reasonOf(error: unknown): string {
  const cause: Error & { code?: string; constraint_name?: string } = rootCause(error);
  const details = [cause.code ?? cause.name, cause.constraint_name].filter(Boolean).join(', ');
  return describeOutage(error) ?? storable(`${withoutValues(cause.message)} (${details})`);
}
