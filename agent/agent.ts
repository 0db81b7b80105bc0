import type { ContentMode, Privacy } from '@/lib/stream/privacy';
import type { HostReport, SourceReport } from '@/lib/wire/batch';
import { Client, httpTransport, printingTransport } from './delivery/client';
import { type Post, poster } from './delivery/post';
import { DEFAULT_SPOOL_MB, Spool } from './delivery/spool';
import { messageOf, UserError, warn } from './errors';
import { findConnection } from './host/connection';
import { type Env, homeOf } from './host/home';
import { identifyHost, userOf } from './host/identity';
import { loadPatterns } from './host/patterns';

export interface AgentOptions {
  project?: string;
  content?: ContentMode;
  label?: Record<string, string>;
  redact?: string[];
  dryRun?: boolean;
}

/** What every command of the agent works with. */
export interface Agent {
  home: string;
  host: HostReport;
  client: Client;
  /** None in a dry run, which sends nothing. */
  post?: Post;
  /** None in a dry run, which leaves nothing behind for a later one to send. */
  spool?: Spool;
  privacy: Privacy;
  project?: string;
  tags: Pick<SourceReport, 'user' | 'labels'>;
  /** What waits in files, which counts as backlog beside the spool. */
  unreadBytes(): number;
}

export function spoolCapOf(env: Env): number {
  const megabytes = Number(env.RUNVIGIL_SPOOL_MB || DEFAULT_SPOOL_MB);
  if (!(megabytes > 0)) throw new UserError('RUNVIGIL_SPOOL_MB must be a number above zero.');
  return megabytes * 2 ** 20;
}

/** Beside a command, a bad setting is no reason to stop it: it is reported, and the safe choice is made. */
export function createAgent(
  options: AgentOptions,
  env: Env,
  role: 'beside_command' | 'alone',
  dryRunOutput?: NodeJS.WritableStream,
): Agent {
  const orElse = <Value>(read: () => Value, consequence: string): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (role === 'alone') throw error;
      warn(`${messageOf(error)} ${consequence}`);
      return undefined;
    }
  };
  const home = homeOf(env);
  const { host, hashKey } = identifyHost(home, env);
  const patterns = orElse(() => loadPatterns(home, options.redact ?? []), 'No content will be sent.');
  const capBytes = orElse(() => spoolCapOf(env), 'The default applies.') ?? spoolCapOf({});
  const spool = options.dryRun ? undefined : new Spool(home, capBytes);
  const transport = options.dryRun
    ? printingTransport(dryRunOutput ?? process.stdout)
    : httpTransport(() => findConnection(home, env));
  const agent: Agent = {
    home,
    host,
    spool,
    post: options.dryRun ? undefined : poster(() => findConnection(home, env)),
    client: new Client(transport, () => ({ ...host, backlogBytes: (spool?.waitingBytes ?? 0) + agent.unreadBytes() })),
    privacy: { content: patterns ? options.content : 'none', patterns: patterns ?? [], hashKey },
    project: options.project,
    tags: { user: userOf(env), labels: options.label },
    unreadBytes: () => 0,
  };
  return agent;
}
