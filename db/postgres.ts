import { drizzle } from 'drizzle-orm/postgres-js';
import postgres, { type Sql } from 'postgres';
import { createDb } from './connect';
import { type Database, DatabaseSetupError, type Prepare, rootCause } from './database';

const CHANNEL = 'runvigil';
const MIN_VERSION = 15;

/** How long a transaction may wait for its server, and how long any query may take, in multiples of a ping's timeout. */
const STALL_TIMEOUTS = 2;
const QUERY_TIMEOUTS = 8;

const OPTIONS = {
  onnotice: false,
  connect_timeout: 10,
  // JIT compilation costs more than these short queries gain. `work_mem` keeps the sums over three months off the disk.
  connection: {
    application_name: 'runvigil',
    TimeZone: 'UTC',
    DateStyle: 'ISO',
    jit: 'off',
    work_mem: '32MB',
    plan_cache_mode: 'force_custom_plan',
  },
} as const;

function describe(url: string): string {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new DatabaseSetupError('DATABASE_URL must begin with postgres://.');
  return URL.canParse(url) ? `Postgres at ${new URL(url).host}${new URL(url).pathname}` : 'Postgres';
}

/**
 * Checks the server's version and encoding, and runs `prepare`. Returns the fastest compression that the server
 * supports.
 */
async function checkAndPrepare(url: string, prepare: Prepare): Promise<string> {
  const client = postgres(url, { ...OPTIONS, max: 1 });
  try {
    const [row] =
      await client`select current_setting('server_version_num')::int / 10000 as major, getdatabaseencoding() as encoding`;
    if (row?.major < MIN_VERSION)
      throw new Error(`it is version ${row?.major}, and ${MIN_VERSION} is the oldest that works`);
    if (row?.encoding !== 'UTF8') throw new Error(`its encoding is ${row?.encoding}, and it must be UTF8`);
    await prepare(drizzle(client));
    const lz4 =
      await client`select from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)`;
    return lz4.length > 0 ? 'lz4' : 'pglz';
  } finally {
    await client.end({ timeout: 1 });
  }
}

/**
 * Ends the transactions of any server that has stalled while it holds locks, so that the others can take over its work.
 * `idle_in_transaction_session_timeout` would miss a server that stalled in the middle of a statement. A backup takes
 * no such locks, and is left alone.
 */
async function endStalledTransactions(client: Sql, afterSeconds: number): Promise<void> {
  await client`select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and usename = current_user
      and application_name = current_setting('application_name')
      and wait_event_type = 'Client' and state_change < now() - make_interval(secs => ${afterSeconds})
      and (backend_xid is not null or pid in (select pid from pg_locks where locktype = 'advisory'))`;
}

/** Without `timeoutSeconds` a query may take any time, as those of a restore must. */
export async function openPostgres(url: string, prepare: Prepare, timeoutSeconds = 0): Promise<Database> {
  const description = describe(url);
  const compression = await checkAndPrepare(url, prepare).catch((error: unknown) => {
    if (error instanceof DatabaseSetupError) throw error;
    throw new DatabaseSetupError(
      `Cannot use the database in DATABASE_URL (${description}): ${rootCause(error).message}`,
    );
  });

  const client = postgres(url, {
    ...OPTIONS,
    connection: { ...OPTIONS.connection, default_toast_compression: compression },
    query_timeout: QUERY_TIMEOUTS * timeoutSeconds,
    queue_timeout: QUERY_TIMEOUTS * timeoutSeconds,
  });
  // This connection is apart from the pool, which may be full of queries that wait for a stalled server's locks.
  const monitor = postgres(url, {
    ...OPTIONS,
    max: 1,
    max_lifetime: null,
    query_timeout: timeoutSeconds,
    cancel_timeout: 1,
  });
  return {
    db: createDb(client),
    description,
    channel: {
      send: async (payload) => void (await client.notify(CHANNEL, payload)),
      listen: async (onMessage, onGap) => void (await client.listen(CHANNEL, onMessage, onGap)),
    },
    ping: async () => void (await monitor`select 1`),
    freeBytes: async () => null,
    upkeep: () => endStalledTransactions(monitor, STALL_TIMEOUTS * timeoutSeconds),
    close: async () => void (await Promise.all([client.end({ timeout: 5 }), monitor.end({ timeout: 1 })])),
  };
}
