import type { Db } from '@/db/database';
import type { SignIn } from '@/lib/access/sign-in';
import type { Viewpoint } from '@/lib/alerts/read/present';
import type { Sender } from '@/lib/channels/send';
import type { Bus } from '@/lib/live/bus';
import type { Moment } from '@/lib/sessions/status/judge';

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
  allowsPrivateChannels: boolean;
  adminToken?: string;
  operatorKey: string;
}

/** What the command line opens and the routes use. */
export interface Runtime {
  db: Db;
  bus: Bus;
  signIn: SignIn;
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

export const viewpointOf = ({ config, now }: Runtime): Viewpoint => ({ publicUrl: config.publicUrl, now: now() });

export function senderOf({ config, now }: Runtime): Sender {
  return { publicUrl: config.publicUrl, allowsPrivate: config.allowsPrivateChannels, now };
}
