import type { ContentMode, Privacy } from '@/lib/stream/privacy';
import type { HostReport, SourceReport } from '@/lib/wire/batch';
import { Client, httpTransport, printingTransport } from './delivery/client';
import { Destination } from './delivery/destination';
import { createPost, type Post } from './delivery/post';
import { DEFAULT_SPOOL_MB, Spool } from './delivery/spool';
import { messageOf, UserError, warn } from './errors';
import { announceChoice } from './host/connection';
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

/** Holds what every agent command needs: the host's identity, its privacy settings and the way to the server. */
export interface Agent {
  home: string;
  host: HostReport;
  client: Client;
  /** This is undefined in a dry run, which sends nothing. */
  post?: Post;
  /** This is undefined in a dry run, which must leave nothing for a later run to send. */
  spool?: Spool;
  /** This holds the parts that the server refused. Only `flush` sends them again. */
  refused?: Spool;
  privacy: Privacy;
  project?: string;
  tags: Pick<SourceReport, 'user' | 'labels' | 'execution'>;
  /** These are the sources of live output that this process has recorded. */
  sourceIds: string[];
  /** Returns the size of the watched files that are still to be read. It is reported as backlog, with the spool. */
  unreadBytes(): number;
}

export function spoolCapOf(env: Env): number {
  const megabytes = Number(env.RUNVIGIL_SPOOL_MB || DEFAULT_SPOOL_MB);
  if (!(megabytes > 0)) throw new UserError('RUNVIGIL_SPOOL_MB must be a number above zero.');
  return megabytes * 2 ** 20;
}

/**
 * A `wrapper` (`run` or `pipe`) must never stop the user's command, so it warns of a bad setting and uses a safe
 * default. A `standalone` agent throws instead.
 */
export function createAgent(
  options: AgentOptions,
  env: Env,
  role: 'wrapper' | 'standalone',
  dryRunOutput?: NodeJS.WritableStream,
): Agent {
  const readSetting = <Value>(read: () => Value, consequence: string): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (role === 'standalone') throw error;
      warn(`${messageOf(error)} ${consequence}`);
      return undefined;
    }
  };
  const home = homeOf(env);
  const { host, hashKey } = identifyHost(home, env);
  const patterns = readSetting(() => loadPatterns(home, options.redact ?? []), 'No content will be sent.');
  const capBytes = readSetting(() => spoolCapOf(env), 'The default applies.') ?? spoolCapOf({});
  if (!options.dryRun) announceChoice(home, env);
  const { connect, identify } = new Destination(home, env, role === 'wrapper');
  const spool = options.dryRun ? undefined : new Spool(home, capBytes, 'spool', identify);
  const refused = spool && new Spool(home, capBytes, 'refused', identify);
  const transport = options.dryRun ? printingTransport(dryRunOutput ?? process.stdout) : httpTransport(connect);
  const agent: Agent = {
    home,
    host,
    spool,
    refused,
    post: options.dryRun ? undefined : createPost(connect),
    client: new Client(
      transport,
      () => ({ ...host, backlogBytes: (spool?.waitingBytes ?? 0) + agent.unreadBytes() }),
      refused,
    ),
    privacy: { content: patterns ? options.content : 'none', patterns: patterns ?? [], hashKey },
    project: options.project,
    tags: { user: userOf(env), labels: options.label },
    sourceIds: [],
    unreadBytes: () => 0,
  };
  return agent;
}
