import { drizzle } from 'drizzle-orm/postgres-js';
import postgres, { type Sql } from 'postgres';
import { createDb } from './connect';
import { type Database, DatabaseSetupError, type Prepare, rootCause } from './database';
import { channelName } from './notify-channel';
import { checkVersionAndEncoding, chooseSchema, fastestCompression, refuseTransactionPooling } from './postgres-checks';
import { sessionSettings } from './session-settings';

/** How long a transaction may wait for its server, and how long any query may take, in multiples of a ping's timeout. */
const STALL_TIMEOUTS = 2;
const QUERY_TIMEOUTS = 8;

const CONNECT_TIMEOUT_SECONDS = 10;
const INSUFFICIENT_PRIVILEGE = '42501';

const OPTIONS = {
  onnotice: false,
  connect_timeout: CONNECT_TIMEOUT_SECONDS,
  // Poolers pass these three on.
  connection: { application_name: 'runvigil', TimeZone: 'UTC', DateStyle: 'ISO' },
} as const;

// JIT compilation costs more than these short queries gain. `work_mem` keeps the sums over three months off the disk.
const SETTINGS = { jit: 'off', work_mem: '32MB', plan_cache_mode: 'force_custom_plan' };

interface Address {
  /** This is `DATABASE_URL` without its `schema` parameter, which Postgres would refuse. */
  url: string;
  schema?: string;
  description: string;
}

function addressOf(databaseUrl: string): Address {
  if (!/^postgres(ql)?:\/\//.test(databaseUrl))
    throw new DatabaseSetupError('DATABASE_URL must begin with postgres://.');
  // A URL with several hosts is valid for Postgres, but not for `URL`.
  const [base = '', query] = databaseUrl.split(/\?(.*)/);
  const parameters = new URLSearchParams(query);
  const schema = parameters.get('schema') || undefined;
  parameters.delete('schema');
  const place = URL.canParse(base) ? ` at ${new URL(base).host}${new URL(base).pathname}` : '';
  return {
    url: parameters.size > 0 ? `${base}?${parameters}` : base,
    schema,
    description: `Postgres${place}${schema ? `, schema ${schema}` : ''}`,
  };
}

/** Checks the server, and returns the options for every later connection to it. */
async function connectionOptions({ url, schema }: Address): Promise<typeof OPTIONS> {
  const connect = (): Sql =>
    postgres(url, { ...OPTIONS, max: 1, query_timeout: CONNECT_TIMEOUT_SECONDS, cancel_timeout: 1 });
  const [client, other] = [connect(), connect()];
  try {
    await checkVersionAndEncoding(client);
    await refuseTransactionPooling([client, other]);
    const settings = {
      ...SETTINGS,
      // With only one schema on the path, another program's table can never be mistaken for one of ours.
      search_path: await chooseSchema(client, schema),
      default_toast_compression: await fastestCompression(client),
    };
    return { ...OPTIONS, ...sessionSettings(settings, CONNECT_TIMEOUT_SECONDS) };
  } finally {
    await Promise.all([client.end({ timeout: 1 }), other.end({ timeout: 1 })]);
  }
}

async function checkAndPrepare(address: Address, prepare: Prepare): Promise<typeof OPTIONS> {
  const options = await connectionOptions(address);
  const client = postgres(address.url, { ...options, max: 1 });
  await prepare(drizzle(client)).finally(() => client.end({ timeout: 1 }));
  return options;
}

function asSetupError(error: unknown, { description }: Address): DatabaseSetupError {
  if (error instanceof DatabaseSetupError) return error;
  const { code, message } = rootCause(error);
  const remedy =
    code === INSUFFICIENT_PRIVILEGE ? '. Give its user a schema of its own, and add ?schema=NAME to the URL.' : '';
  return new DatabaseSetupError(`Cannot use the database in DATABASE_URL (${description}): ${message}${remedy}`);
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
export async function openPostgres(databaseUrl: string, prepare: Prepare, timeoutSeconds = 0): Promise<Database> {
  const address = addressOf(databaseUrl);
  const { url, description } = address;
  const options = await checkAndPrepare(address, prepare).catch((error: unknown) =>
    Promise.reject(asSetupError(error, address)),
  );

  const client = postgres(url, {
    ...options,
    query_timeout: QUERY_TIMEOUTS * timeoutSeconds,
    queue_timeout: QUERY_TIMEOUTS * timeoutSeconds,
  });
  // This connection is apart from the pool, which may be full of queries that wait for a stalled server's locks.
  const monitor = postgres(url, {
    ...options,
    max: 1,
    max_lifetime: null,
    query_timeout: timeoutSeconds,
    cancel_timeout: 1,
  });
  const db = createDb(client);
  const channel = await channelName(db);
  return {
    db,
    description,
    channel: {
      send: async (payload) => void (await client.notify(channel, payload)),
      listen: async (onMessage, onGap) => void (await client.listen(channel, onMessage, onGap)),
    },
    ping: async () => void (await monitor`select 1`),
    freeBytes: async () => null,
    upkeep: () => endStalledTransactions(monitor, STALL_TIMEOUTS * timeoutSeconds),
    close: async () => void (await Promise.all([client.end({ timeout: 5 }), monitor.end({ timeout: 1 })])),
  };
}
