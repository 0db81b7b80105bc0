import type { Content } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';

/** One message in Runvigil's terms. Its content is still as the CLI wrote it: unredacted and uncut. */
export interface Translation {
  meta: Meta;
  content?: Content;
}

export const PROGRESS: Translation = { meta: { kind: 'progress' } };
