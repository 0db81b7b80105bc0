import { bigint, boolean, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

/** It names people and things in words, so that an entry outlives them. It holds no content and no secret. */
export const auditEntries = pgTable('audit_entries', {
  id: bigint('id', { mode: 'number' }).generatedByDefaultAsIdentity().primaryKey(),
  at: instant('at').notNull(),
  actor: text('actor').notNull(),
  action: text('action').notNull(),
  subject: text('subject'),
  details: jsonb('details').$type<Record<string, unknown>>().notNull(),
  /** False while the change is being made, and for good if the server failed or died in it. */
  confirmed: boolean('confirmed').notNull(),
});
