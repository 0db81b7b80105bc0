import { desc, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import { toIso } from '@/lib/base/time';
import { instant } from '@/lib/wire/fields';
import { decodeCursor } from './paging';

/** Returns the newest-first order of a list, and the condition that selects the rows after the cursor. */
export function newestFirst(
  cursor: string | undefined,
  time: PgColumn,
  ...tieBreakers: PgColumn[]
): { after: SQL | undefined; order: SQL[] } {
  const columns = [time, ...tieBreakers];
  const schema = z.tuple([instant], z.string()).refine((position) => position.length === columns.length);
  const [at, ...rest] = decodeCursor(cursor, schema) ?? [];
  return {
    after: at === undefined ? undefined : sql`${columns} < ${[toIso(at), ...rest]}`,
    order: columns.map((column) => desc(column)),
  };
}
