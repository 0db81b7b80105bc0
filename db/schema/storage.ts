import { bigint, pgTable } from 'drizzle-orm/pg-core';
import { amount, instant } from '../columns';

/** Holds the size of the database as it was last measured on each UTC day. */
export const databaseSizes = pgTable('database_sizes', {
  day: instant('day').primaryKey(),
  bytes: amount('bytes'),
  /** This is the free space on its disk, which only the embedded database knows. */
  freeBytes: bigint('free_bytes', { mode: 'number' }),
});
