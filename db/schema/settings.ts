import { jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';

/** Only what differs from the defaults. */
export const settings = pgTable(
  'settings',
  {
    name: text('name').notNull(),
    /** Empty for the whole team. */
    project: text('project').notNull(),
    value: jsonb('value').$type<Record<string, unknown>>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.name, table.project] })],
);
