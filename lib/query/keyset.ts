import { desc, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import { toIso } from '@/lib/base/time';
import { instant } from '@/lib/wire/fields';
import { decodeCursor } from './paging';

/** The order of a list by a time and then by texts, and the condition for what follows a cursor in it. */
export function newestFirst(
  cursor: string | undefined,
  time: PgColumn,
  ...tieBreakers: PgColumn[]
): { after: SQL | undefined; order: SQL[] } {
  const columns = [time, ...tieBreakers];
  const schema = z.tuple([instant], z.string()).refine((place) => place.length === columns.length);
  const [at, ...rest] = decodeCursor(cursor, schema) ?? [];
  return {
    after: at === undefined ? undefined : sql`${columns} < ${[toIso(at), ...rest]}`,
    order: columns.map((column) => desc(column)),
  };
}
