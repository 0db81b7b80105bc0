import { pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

/** Holds each background loop's latest success and latest failure, on any server. */
export const loops = pgTable('loops', {
  name: text('name').primaryKey(),
  succeededAt: instant('succeeded_at'),
  failedAt: instant('failed_at'),
  error: text('error'),
});
