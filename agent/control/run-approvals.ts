// Lets the dashboard answer the requests of a command that `run` starts.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hookPluginFiles, withPluginFolder } from '@/lib/stream/hook-plugin';
import { fields, type Message, parseJson, sessionIdOf } from '@/lib/stream/raw';
import { readStreamRequest, responseLine, settledRequestIn } from '@/lib/stream/requests';
import type { Agent, AgentOptions } from '../agent';
import { messageOf, warn } from '../errors';
import type { Env } from '../host/home';
import { loadPatterns } from '../host/patterns';
import { ownScript } from '../host/self';
import { Approval } from './approval';
import { askingPluginVariables, pluginHookCommand } from './hook-variables';

const NOTICE = 'The dashboard may answer this run’s requests. Their text leaves this host, even with `--content none`.';

function writePlugin(hookWords: string[]): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-hook-'));
  for (const [name, text] of Object.entries(hookPluginFiles(pluginHookCommand(folder, hookWords)))) {
    fs.mkdirSync(path.dirname(path.join(folder, name)));
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/**
 * The CLI asks in one of two ways. It runs hooks, so the command is given ours as a plugin. Or it writes the request to
 * its output, and then the answer is written to its input.
 */
export class RunApprovals {
  private readonly open = new Map<string, { approval: Approval; done: Promise<void> }>();
  private sessionId?: string;

  private constructor(
    private readonly agent: Agent,
    private readonly pluginFolder: string,
    /** These must be added to the command's environment. */
    readonly variables: Record<string, string>,
  ) {}

  /** If approvals cannot be set up, it warns and returns undefined, so that the command still runs. */
  static start(agent: Agent, { project, redact = [] }: AgentOptions, env: Env): RunApprovals | undefined {
    if (!agent.post) return undefined;
    try {
      // A bad pattern makes the agent withhold all content, and a request's text must not be the exception.
      loadPatterns(agent.home, redact);
      const flags = [...(project ? [`--project=${project}`] : []), ...redact.map((pattern) => `--redact=${pattern}`)];
      const folder = writePlugin([process.execPath, ownScript(), 'hook', ...flags]);
      if (agent.privacy.content === 'none') warn(NOTICE);
      return new RunApprovals(agent, folder, { ...withPluginFolder(env, folder), ...askingPluginVariables(folder) });
    } catch (error) {
      warn(`The dashboard cannot answer this run’s requests. ${messageOf(error)}`);
      return undefined;
    }
  }

  /** Takes each message of the command's output. `reply` writes a line to its input. */
  readOutput(message: Message, reply: (line: string) => void): void {
    this.sessionId = sessionIdOf(message) ?? this.sessionId;
    this.open.get(settledRequestIn(message) ?? '')?.approval.cancel('withdrawn');
    const request = readStreamRequest(message);
    if (!request || !this.sessionId || this.open.has(request.id)) return;
    const approval = new Approval(this.agent, request, { sessionId: this.sessionId, isAskedElsewhere: () => true });
    const done = approval
      .ask((decision) => reply(responseLine(request.id, decision)))
      .catch((error: unknown) => warn(`A request could not be shown: ${messageOf(error)}`))
      .finally(() => this.open.delete(request.id));
    this.open.set(request.id, { approval, done });
  }

  /** Takes each line that the command's own caller writes to it, because that caller may answer first. */
  readInput(line: string): void {
    if (this.open.size > 0)
      this.open.get(settledRequestIn(fields(parseJson(line))) ?? '')?.approval.cancel('elsewhere');
  }

  async close(): Promise<void> {
    for (const { approval } of this.open.values()) approval.cancel('withdrawn');
    await Promise.all([...this.open.values()].map(({ done }) => done));
    await fs.promises.rm(this.pluginFolder, { recursive: true }).catch(() => undefined);
  }
}
