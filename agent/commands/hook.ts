import { text } from 'node:stream/consumers';
import { MINUTE } from '@/lib/base/time';
import { hookOutput, readHookInput } from '@/lib/stream/requests';
import { type AgentOptions, createAgent } from '../agent';
import { Approval } from '../control/approval';
import { messageOf, warn } from '../errors';
import { findConnection } from '../host/connection';
import { type Env, homeOf, transcriptsFolder } from '../host/home';
import { type CliProcess, processStateOf, sessionFilesBeside } from '../host/session-files';
import { STOP_SIGNALS } from '../run/signals';

export interface HookOptions extends Pick<AgentOptions, 'project' | 'redact'> {
  /** This is in milliseconds. */
  maxWait?: number;
}

const DEFAULT_MAX_WAIT_MS = 10 * MINUTE;
const CHECK_INTERVAL_MS = 250;

async function answerFromDashboard(
  { maxWait = DEFAULT_MAX_WAIT_MS, ...options }: HookOptions,
  env: Env,
): Promise<void> {
  const request = readHookInput(await text(process.stdin));
  if (!request) return;
  // This throws if no server is set up, before anything is written in the agent's home.
  findConnection(homeOf(env), env);
  const { sessionId, cwd } = request;
  const [parent, startedAt] = [process.ppid, performance.now()];
  let shownBy: CliProcess | undefined;
  const approval = new Approval(createAgent(options, env, 'standalone'), request, {
    sessionId,
    cwd,
    isAskedElsewhere: () => shownBy !== undefined,
  });

  // The CLI does not tell a hook that the terminal has answered, but its session file stops saying that it waits.
  const check = (): void => {
    const files = sessionFilesBeside(transcriptsFolder(env)).filter((file) => file.sessionId === sessionId);
    shownBy ??= files.find((file) => file.waitsFor && processStateOf(file) !== 'gone');
    if (files.some(({ pid, waitsFor }) => pid === shownBy?.pid && !waitsFor)) approval.cancel('elsewhere');
    const hasCliGone = process.ppid !== parent || (shownBy && processStateOf(shownBy) === 'gone');
    // With no prompt of its own the CLI is held up by this hook, so the wait is limited.
    const isOverdue = !shownBy && performance.now() - startedAt >= maxWait;
    if (hasCliGone || isOverdue) approval.cancel('withdrawn');
  };
  check();
  const timer = setInterval(check, CHECK_INTERVAL_MS);
  for (const signal of STOP_SIGNALS) process.on(signal, () => approval.cancel('withdrawn'));
  await approval.ask((decision) => process.stdout.write(hookOutput(decision))).finally(() => clearInterval(timer));
}

/** Answers one hook of the CLI. Whatever goes wrong, it prints no decision and exits 0, so the CLI goes on without it. */
export async function hook(options: HookOptions, env: Env): Promise<void> {
  await answerFromDashboard(options, env).catch((error: unknown) => warn(messageOf(error)));
}
