import type { MigrationMeta } from 'drizzle-orm/migrator';
import type { SignIn } from '@/lib/auth/sign-in';
import type { SsoFlow } from '@/lib/auth/sso/flow';
import type { Bus } from '@/lib/live/bus';
import type { AdmissionController } from '@/lib/pipeline/ingest/admission';
import type { LoopContext } from '@/lib/pipeline/loops/context';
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
  allowsPrivateChannels: boolean;
  adminToken?: string;
  operatorKey: string;
}

/** The services that the `serve` command opens and the routes use. */
export interface Runtime extends LoopContext {
  bus: Bus;
  signIn: SignIn;
  /** This is undefined unless single sign-on is set up. */
  sso?: SsoFlow;
  admission: AdmissionController;
  metrics: Metrics;
  migrations: MigrationMeta[];
  config: ServerConfig;
}

// Next.js gives routes and pages their own copies of a module, so the runtime is shared through the global object.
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
