import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import { createDb } from './connect';
import { type Database, DatabaseSetupError, type Prepare, rootCause } from './database';

const CHANNEL = 'runvigil';
const MIN_VERSION = 15;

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

export async function openPostgres(url: string, prepare: Prepare): Promise<Database> {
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
  });
  return {
    db: createDb(client),
    description,
    channel: {
      send: async (payload) => void (await client.notify(CHANNEL, payload)),
      listen: async (onMessage, onGap) => void (await client.listen(CHANNEL, onMessage, onGap)),
    },
    close: () => client.end({ timeout: 5 }),
  };
}
