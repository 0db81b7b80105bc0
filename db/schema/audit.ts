import { bigint, boolean, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from '../columns';

/** An entry names people and things as text, so that it outlives them. It holds no session content and no secret. */
export const auditEntries = pgTable('audit_entries', {
  id: bigint('id', { mode: 'number' }).generatedByDefaultAsIdentity().primaryKey(),
  at: instant('at').notNull(),
  actor: text('actor').notNull(),
  action: text('action').notNull(),
  subject: text('subject'),
  details: jsonb('details').$type<Record<string, unknown>>().notNull(),
  /** This is false while the change is being made, and stays false if the server failed or died during it. */
  confirmed: boolean('confirmed').notNull(),
});
