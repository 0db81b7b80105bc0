import v8 from 'node:v8';
import { type Env, homeOf } from '@/agent/host/home';
import { DatabaseSetupError } from '@/db/database';
import { migrate, newestMigration } from '@/db/migrate';
import { isInSupabaseApiSchema, SUPABASE_WARNING } from '@/db/supabase';
import { Cookies, loadCookiePrefix } from '@/lib/auth/cookies';
import { SignIn } from '@/lib/auth/sign-in';
import { SsoFlow } from '@/lib/auth/sso/flow';
import { reencryptChannels } from '@/lib/channels/reencrypt';
import { Bus } from '@/lib/live/bus';
import { Availability } from '@/lib/pipeline/availability';
import { AdmissionController } from '@/lib/pipeline/ingest/admission';
import { startLoops } from '@/lib/pipeline/loops/start';
import { recordSize } from '@/lib/retention/growth';
import { sendDueDigest } from '@/lib/server/digests';
import { createLog } from '@/lib/server/log';
import { createMetrics } from '@/lib/server/metrics';
import { provideRuntime, type Runtime } from '@/lib/server/runtime';
import { storeBatches } from '@/lib/server/store-batches';
import { shellQuote } from '@/lib/wire/shell';
import { VERSION } from '@/lib/wire/version';
import { configOf, type ServerOptions, variablesOf } from './config';
import { openDatabase, ownMigrations } from './database';
import { listen } from './listen';
import { type LocalRegistration, registerLocalServer } from './local-server';
import { withOutagePage } from './outage-page';
import { withRequestLog } from './request-log';
import { loadKeyring } from './secret-key';
import { loadWeb } from './web';

export interface Server {
  runtime: Runtime;
  localUrl: string;
  local: LocalRegistration;
  databaseDescription: string;
  /** This aborts when a newer release has migrated the database, after which this server must stop writing to it. */
  outdated: AbortSignal;
  stop(): Promise<void>;
}

/** Opens the port and the database, loads the web app and starts the background loops. */
export async function startServer(options: ServerOptions, env: Env): Promise<Server> {
  // With plenty of memory, V8 lets the heap grow fourfold between collections. This allows twofold; less would slow
  // ingest.
  v8.setFlagsFromString('--heap-growing-percent=100');
  const variables = variablesOf(env, options.isDemo);
  // At a terminal the command prints its own startup message, so the log shows only warnings.
  const log = createLog(
    variables.logLevel ?? (process.stderr.isTTY || options.isDemo ? 'warn' : 'info'),
    process.stderr,
  );
  // The port is opened before the database, because a busy port fails faster.
  const listener = await listen(options.host, options.ports);
  const config = configOf(options, variables, env, listener.localUrl);
  const migrations = ownMigrations();
  const database = await openDatabase(options, (db) => migrate(db, migrations), variables.databaseTimeoutSeconds);
  const { db } = database;
  const keys = await loadKeyring(variables.secretKeys, homeOf(env), options, log);
  await reencryptChannels(db, keys);
  const cookies = new Cookies(config.publicUrl, options.isDemo ? 'runvigil-demo' : await loadCookiePrefix(db));
  if (await isInSupabaseApiSchema(db)) log.warn({}, SUPABASE_WARNING);
  const runtime: Runtime = {
    db,
    config,
    log,
    migrations,
    bus: await Bus.open(database.channel),
    signIn: new SignIn(db, cookies, config.publicUrl, Date.now),
    admission: new AdmissionController(variables.maxBatches, (batches) => storeBatches(runtime, batches)),
    metrics: createMetrics(),
    sender: { publicUrl: config.publicUrl, allowsPrivate: config.allowsPrivateChannels, keys, now: Date.now },
    now: Date.now,
    availability: new Availability(database.ping, Date.now),
  };
  if (variables.sso) runtime.sso = new SsoFlow(runtime, variables.sso, cookies, config.publicUrl);
  provideRuntime(runtime);
  const web = await loadWeb(listener.server, options.isDev, log);
  const local = await registerLocalServer(runtime, homeOf(env), {
    url: listener.localUrl,
    dataDir: options.databaseUrl ? undefined : options.dataDir,
  });
  // The commands that the pages show must reach this server, and not the machine's default.
  if (local.defaultServerUrl) config.command = `RUNVIGIL_URL=${shellQuote(listener.localUrl)} ${config.command}`;
  listener.handleWith(withRequestLog(withOutagePage(web, runtime.availability), runtime, variables.proxies));
  log.info(
    { version: VERSION, listening: listener.localUrl, publicUrl: config.publicUrl, database: database.description },
    'Started',
  );

  const outdated = new AbortController();
  const checkSchema = (): Promise<void> =>
    newestMigration(db, migrations).then(
      () => undefined,
      (error: unknown) => {
        if (error instanceof DatabaseSetupError) outdated.abort();
        throw error;
      },
    );
  const stopLoops = startLoops(runtime, {
    database_upkeep: database.upkeep,
    digests: () => sendDueDigest(db, runtime.sender),
    schema: checkSchema,
    sizes: async () => recordSize(db, await database.freeBytes(), runtime.now()),
  });
  return {
    runtime,
    local,
    localUrl: listener.localUrl,
    databaseDescription: database.description,
    outdated: outdated.signal,
    async stop() {
      runtime.bus.close();
      await Promise.all([listener.close(), stopLoops()]);
      await database.close();
      log.info({}, 'Stopped');
    },
  };
}
