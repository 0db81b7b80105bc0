import { text } from 'node:stream/consumers';
import { MINUTE } from '@/lib/base/time';
import { hookOutput, isUnattendedHook, readHookInput } from '@/lib/stream/requests';
import { type AgentOptions, createAgent } from '../agent';
import { Approval } from '../control/approval';
import { CliPrompt } from '../control/cli-prompt';
import { HookQueue } from '../control/hook-queue';
import { isLeftToAnotherHook, withRunPatterns } from '../control/hook-variables';
import { messageOf, warn } from '../errors';
import { findConnection } from '../host/connection';
import { type Env, homeOf, transcriptsFolder } from '../host/home';
import { sessionFilesBeside } from '../host/session-files';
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
  if (!request || isLeftToAnotherHook(env)) return;
  // This throws if no server is set up, before anything is written in the agent's home.
  findConnection(homeOf(env), env);
  const { sessionId, cwd } = request;
  const agent = createAgent({ ...options, redact: withRunPatterns(env, options.redact) }, env, 'standalone');
  const [parent, queue] = [process.ppid, new HookQueue(agent.home, sessionId)];
  const prompt = new CliPrompt({ parent, startedAt: performance.timeOrigin, isFirst: () => queue.isFirst() });
  const approval = new Approval(agent, request, {
    sessionId,
    cwd,
    isUnattended: isUnattendedHook(env),
    isAskedElsewhere: () => prompt.wasShown,
  });

  const askedAt = performance.now();
  const check = (): void => {
    const files = sessionFilesBeside(transcriptsFolder(env)).filter((file) => file.sessionId === sessionId);
    const outcome = prompt.check(files, performance.now());
    if (outcome) approval.cancel(outcome);
    // With no prompt of its own the CLI is held up by this hook, so the wait is limited.
    const isOverdue = !prompt.wasShown && performance.now() - askedAt >= maxWait;
    if (isOverdue || process.ppid !== parent) approval.cancel('withdrawn');
  };
  queue.join();
  check();
  const timer = setInterval(check, CHECK_INTERVAL_MS);
  for (const signal of STOP_SIGNALS) process.on(signal, () => approval.cancel('withdrawn'));
  try {
    await approval.ask((decision) => process.stdout.write(hookOutput(decision)));
  } finally {
    clearInterval(timer);
    queue.leave();
  }
}

/** Answers one hook of the CLI. Whatever goes wrong, it prints no decision and exits 0, so the CLI goes on without it. */
export async function hook(options: HookOptions, env: Env): Promise<void> {
  await answerFromDashboard(options, env).catch((error: unknown) => warn(messageOf(error)));
}
