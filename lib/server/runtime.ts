import type { MigrationMeta } from 'drizzle-orm/migrator';
import type { Db } from '@/db/database';
import type { SignIn } from '@/lib/auth/sign-in';
import type { Sender } from '@/lib/channels/send';
import type { Bus } from '@/lib/live/bus';
import type { Gate } from '@/lib/pipeline/ingest/admission';
import type { Moment } from '@/lib/sessions/status/derive';
import type { Log } from './log';
import type { Metrics } from './metrics';

export interface ServerConfig {
  /** The address that people and agents use, with no slash at the end. */
  publicUrl: string;
  /** No other machine can reach the server. */
  isLocalOnly: boolean;
  isDemo: boolean;
  /** How to call this installation from a shell on the server's machine. */
  command: string;
  /** The command that starts this server again on the same data, without its host and port. */
  serveCommand: string;
  /** The single-file agent that hosts download. */
  agentFile: string;
  openApiFile: string;
  hasSso: boolean;
  allowsPrivateChannels: boolean;
  adminToken?: string;
  operatorKey: string;
}

/** What the command line opens and the routes use. */
export interface Runtime {
  db: Db;
  bus: Bus;
  signIn: SignIn;
  gate: Gate;
  log: Log;
  metrics: Metrics;
  migrations: MigrationMeta[];
  config: ServerConfig;
  now(): number;
  /** Since when agents could be heard without a break. */
  listeningSince: number;
}

// Next.js gives routes and pages their own copies of a module, so the one runtime is found through the global object.
const SLOT = Symbol.for('runvigil.runtime');
const holder = globalThis as { [SLOT]?: Runtime };

export function provideRuntime(runtime: Runtime): void {
  holder[SLOT] = runtime;
}

export function getRuntime(): Runtime {
  const runtime = holder[SLOT];
  if (!runtime) throw new Error('Start the server with `runvigil serve` or `npm run dev`, not with `next`.');
  return runtime;
}

export function momentOf(runtime: Runtime): Moment {
  return { now: runtime.now(), listeningSince: runtime.listeningSince };
}

export function senderOf({ config, now }: Runtime): Sender {
  return { publicUrl: config.publicUrl, allowsPrivate: config.allowsPrivateChannels, now };
}
