import { jsonb, pgTable, text } from 'drizzle-orm/pg-core';

/**
 * A project gets a row when it is first renamed, merged or granted to someone, so ingest never has to write here. A
 * name, current or former, belongs to one project only, which is why other tables can refer to a project by its name.
 */
export const projects = pgTable('projects', {
  id: text('id').primaryKey(),
  name: text('name').notNull().unique(),
  formerNames: jsonb('former_names').$type<string[]>().notNull(),
  /** A merged project keeps its row, names and settings, so that a split can bring it back. */
  mergedInto: text('merged_into'),
});

export type Project = typeof projects.$inferSelect;
