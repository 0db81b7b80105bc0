import fs from 'node:fs';
import { setImmediate as afterIo } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { readCommandLine } from '@/lib/stream/command-line';
import { createAgent } from '../agent';
import { startBudgetCheck } from '../control/budget';
import { patternVariables } from '../control/hook-variables';
import { UserError, warn } from '../errors';
import { enclosingExecution, newExecution } from '../host/execution';
import type { Env } from '../host/home';
import { startChild } from '../run/child';
import { inheritedDescriptors } from '../run/descriptors';
import { Output } from '../run/output';
import { makePipes } from '../run/pipes';
import type { ExitStatus } from '../run/signals';
import type { RunOptions } from '../run/supervise';

/** This is `EX_TEMPFAIL` of sysexits.h: the same command will work later, once the budget allows it. */
const BUDGET_EXIT_CODE = 75;

/** Runs the command unless its options or its budget forbid that. Returns how this process should exit. */
export async function run(command: string, args: string[], options: RunOptions, env: Env): Promise<ExitStatus> {
  // This comes before the first request, or the command would also inherit the connection to the server.
  const inherited = inheritedDescriptors(args);
  const invocation = readCommandLine(command, args, {
    stdoutIsTerminal: isatty(1),
    stdinHasData: !fs.fstatSync(0).isCharacterDevice(),
  });
  const isStoppable = Boolean(options.allowControl || options.maxSilence || options.maxDuration || options.maxCost);
  const variables = patternVariables(env, options.redact);
  if (invocation.isInteractive) {
    if (options.allowApprovals)
      throw new UserError('For an interactive session, use `runvigil hooks install` instead of --allow-approvals.');
    if (isStoppable)
      throw new UserError('An interactive session cannot be controlled or given a limit. Give claude `-p`.');
    warn(
      'An interactive session writes no stream, so this one is not recorded. `runvigil watch` follows its transcript.',
    );
    return startChild(command, args, { keepTerminal: true, inherited, variables }).ended;
  }

  const [stdout, stderr] = [new Output(1), new Output(2)];
  const agent = createAgent(options, env, 'wrapper', stderr);
  const own = newExecution(agent, options, env);
  const enclosing = enclosingExecution(options, env);
  const execution = enclosing ?? own;
  const budget = agent.post && startBudgetCheck(agent.post, own.project);
  // The rest is made ready while the server answers. This pause lets a plain HTTP request leave first.
  await afterIo();
  const [{ supervise }, pipes] = [await import('../run/supervise'), makePipes()];
  const refusal = await budget?.refusal();
  if (refusal) {
    warn(`The command was not started. ${refusal}`);
    agent.tags.execution = { ...execution, stoppedBy: 'budget' };
    const { Recorder } = await import('../run/recorder');
    if (execution.job) await new Recorder(agent, env, { kind: 'child' }).close({ usePlaceholder: false });
    return { code: BUDGET_EXIT_CODE };
  }
  const isEnclosed = enclosing !== undefined;
  return supervise(
    { command, invocation, agent, execution, isEnclosed, isStoppable, stdout, stderr, inherited, pipes, variables },
    options,
    env,
  );
}
