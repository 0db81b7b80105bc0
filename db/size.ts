import { getTableName, type SQL, sql } from 'drizzle-orm';
import type { PgTable } from 'drizzle-orm/pg-core';

/** Builds an expression for the bytes that these tables take on disk, with their indexes. */
export const sizeOf = (...tables: PgTable[]): SQL<number> =>
  sql`(select sum(pg_total_relation_size(name::regclass)) from unnest(${sql.param(tables.map(getTableName))}::text[]) as name)::float8`;
