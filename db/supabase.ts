// Supabase serves the tables in `public` over a REST API, and by default grants that API's roles every right on each new
// table. Anyone with the project's public key could then read sessions, or make themselves an admin.
import { sql } from 'drizzle-orm';
import type { Db } from './database';

const API_ROLES = ['anon', 'authenticated', 'service_role'];

export const SUPABASE_WARNING =
  'Supabase’s REST API serves this schema. Runvigil has closed its tables to that API, but a schema of its own is safer: see "Use a managed Postgres" in the manual.';

/** Takes those rights away. Row-level security, with no policy, keeps a table closed if they are granted again. */
export async function hideFromSupabaseApi(tx: Db, tables: string[]): Promise<void> {
  const grants = await tx.execute<{ table: string; roles: string }>(sql`
    select relname as table, string_agg(distinct quote_ident(rolname), ', ') as roles
    from pg_class, aclexplode(relacl) as acl join pg_roles on pg_roles.oid = acl.grantee
    where pg_class.oid in (select to_regclass(name) from unnest(${sql.param(tables)}::text[]) as name)
      and rolname = any(${sql.param(API_ROLES)}::text[]) and acl.grantee <> relowner
    group by relname`);
  for (const { table, roles } of grants) {
    await tx.execute(sql`revoke all on ${sql.identifier(table)} from ${sql.raw(roles)}`);
    await tx.execute(sql`alter table ${sql.identifier(table)} enable row level security`);
  }
}

/** Returns true if our tables are in the schema that Supabase's API serves. */
export async function isInSupabaseApiSchema(db: Db): Promise<boolean> {
  const grants = await db.execute(sql`
    select from pg_default_acl, aclexplode(defaclacl) as acl join pg_roles on pg_roles.oid = acl.grantee
    where defaclnamespace = (select oid from pg_namespace where nspname = current_schema())
      and rolname = any(${sql.param(API_ROLES)}::text[])`);
  return grants.length > 0;
}
