import { jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { JsonTypes } from '../json';

/** Holds only the settings that differ from the defaults. */
export const settings = pgTable(
  'settings',
  {
    name: text('name').notNull(),
    /** This is empty for a setting that applies to the whole team. */
    project: text('project').notNull(),
    value: jsonb('value').$type<JsonTypes['settingValue']>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.name, table.project] })],
);
