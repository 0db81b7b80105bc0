// Checks that a Postgres can be used, before anything is set or written in it. Each error says what to change.
import type { Sql } from 'postgres';

const MIN_VERSION = 15;

/** This table is in every release, and is unlikely to be another program's. */
export const MARKER_TABLE = 'session_states';

const ASK_ORDER = [0, 0, 1, 1, 0, 1, 0, 0, 1, 1] as const;

export async function checkVersionAndEncoding(client: Sql): Promise<void> {
  const [row] = await client.unsafe(
    `select current_setting('server_version_num')::int / 10000 as major, getdatabaseencoding() as encoding`,
  );
  if (row?.major < MIN_VERSION)
    throw new Error(`it is version ${row?.major}, and ${MIN_VERSION} is the oldest that works`);
  if (row?.encoding !== 'UTF8') throw new Error(`its encoding is ${row?.encoding}, and it must be UTF8`);
}

/**
 * In session mode each client keeps a Postgres process to itself. In any other mode two clients that take turns either
 * share one or are moved to another, and `LISTEN`, settings and prepared statements would be lost.
 */
export async function refuseTransactionPooling(clients: [Sql, Sql]): Promise<void> {
  const pids = [new Set<number>(), new Set<number>()] as const;
  for (const index of ASK_ORDER) {
    const [row] = await clients[index].unsafe('select pg_backend_pid() as pid');
    pids[index].add(row?.pid);
  }
  if (pids.some(({ size }) => size > 1) || new Set([...pids[0], ...pids[1]]).size === 1)
    throw new Error(
      'it is a pooler in transaction mode, where LISTEN does not work. Use session mode (pool_mode = session in PgBouncer, port 5432 on Supabase), or connect directly.',
    );
}

/** Without a `requested` schema, this is the one on the user's search path that holds our tables, or else the first. */
export async function chooseSchema(client: Sql, requested: string | undefined): Promise<string> {
  const [row] = await client`
    select name, nspname is not null as exists, quote_ident(name) as quoted, quote_ident(current_user) as role,
      has_schema_privilege(pg_namespace.oid, 'usage') as is_usable
    from coalesce(
      ${requested ?? null}::text,
      (select schemaname::text from pg_tables
        where tablename = ${MARKER_TABLE} and schemaname = any(current_schemas(false))
        order by array_position(current_schemas(false), schemaname) limit 1),
      current_schema()::text
    ) as name left join pg_namespace on nspname = name`;
  if (!row?.name) throw new Error('its user has no schema. Name one by adding ?schema=NAME to the URL.');
  if (!row.exists)
    throw new Error(`the schema does not exist. Create it with: CREATE SCHEMA ${row.quoted} AUTHORIZATION ${row.role}`);
  if (!row.is_usable)
    throw new Error(`its user may not use the schema. Run: GRANT USAGE, CREATE ON SCHEMA ${row.quoted} TO ${row.role}`);
  return row.name;
}

export async function fastestCompression(client: Sql): Promise<string> {
  const lz4 = await client`select from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)`;
  return lz4.length > 0 ? 'lz4' : 'pglz';
}
