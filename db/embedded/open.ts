import { EventEmitter, once } from 'node:events';
import { statfs } from 'node:fs/promises';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import postgres, { type Sql } from 'postgres';
import { createDb } from '../connect';
import { type Channel, type Database, DatabaseSetupError, type Prepare, rootCause } from '../database';
import { lockDataDir } from './lock';
import { runMaintenance } from './maintenance';
import { WorkerSocket } from './worker-socket';

export interface EmbeddedOptions {
  dataDir: string;
  prepare: Prepare;
  /** This is the path of the bundled `worker.ts`. */
  workerFile: string;
  /** This is called if the engine dies. Nothing more can be stored until a restart. */
  onCrash(error: Error): void;
}

/** Only one server can use an embedded database, so messages stay within this process. */
function localChannel(): Channel {
  const emitter = new EventEmitter();
  return {
    send: async (payload) => void emitter.emit('message', payload),
    listen: async (onMessage) => void emitter.on('message', onMessage),
  };
}

function connect(worker: Worker): Sql {
  return postgres({
    socket: () => new WorkerSocket(worker),
    // Every option is given, so that no PG* variable meant for another database applies.
    host: 'embedded',
    user: 'postgres',
    password: 'unused',
    database: 'postgres',
    ssl: false,
    max: 1,
    idle_timeout: null,
    max_lifetime: null,
    onnotice: false,
  });
}

async function start(options: EmbeddedOptions, unlock: () => Promise<void>): Promise<Database & { client: Sql }> {
  const worker = new Worker(options.workerFile, { workerData: path.join(options.dataDir, 'postgres') });
  await once(worker, 'message');
  worker.on('error', options.onCrash);
  const client = connect(worker);
  const stop = async (): Promise<void> => {
    await client.end({ timeout: 5 });
    worker.postMessage('close');
    await once(worker, 'exit');
  };
  const db = createDb(client);
  await client`set plan_cache_mode = force_custom_plan`;
  await options.prepare(db).catch(async (error: unknown) => {
    await stop();
    throw error;
  });

  return {
    client,
    db,
    channel: localChannel(),
    description: `embedded, in ${options.dataDir}`,
    ping: async () => void (await client`select 1`),
    freeBytes: () => statfs(options.dataDir).then(({ bavail, bsize }) => bavail * bsize),
    upkeep: () => runMaintenance(client),
    async close() {
      await stop();
      await unlock();
    },
  };
}

export async function openEmbedded(options: EmbeddedOptions): Promise<Database & { client: Sql }> {
  let unlock: (() => Promise<void>) | undefined;
  try {
    unlock = await lockDataDir(options.dataDir);
    return await start(options, unlock);
  } catch (error) {
    await unlock?.();
    if (error instanceof DatabaseSetupError) throw error;
    throw new DatabaseSetupError(`Cannot open the database in ${options.dataDir}: ${rootCause(error).message}`);
  }
}
