import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentOptions, createAgent } from '../agent';
import { warn } from '../errors';
import { enclosingExecution, type JobOptions, newExecution } from '../host/execution';
import type { Env } from '../host/home';
import { Output } from '../run/output';
import { Recorder } from '../run/recorder';
import { Relay } from '../run/relay';
import { type ExitStatus, onSignals, STOP_GRACE_MS, stopRequested } from '../run/signals';
import { appendSummary, type SummaryOptions } from '../run/summary';

/** Copies stdin to stdout unchanged, and records the session that it holds. */
export async function pipe(options: AgentOptions & JobOptions & SummaryOptions, env: Env): Promise<ExitStatus> {
  const [stdout, stderr] = [new Output(1), new Output(2)];
  const agent = createAgent(options, env, 'wrapper', stderr);
  const execution = enclosingExecution(options, env) ?? newExecution(agent, options, env);
  // A pipe may mix the output of several commands, so it is an execution only if it has a job.
  if (execution.job) agent.tags.execution = execution;
  const recorder = new Recorder(agent, env, { kind: 'pipe' });
  const relay = new Relay(process.stdin, stdout, { onChunk: (chunk) => recorder.read(chunk) });
  let stoppedBy: NodeJS.Signals | undefined;
  const graceExpired = stopRequested().then((signal) => {
    stoppedBy = signal;
    return sleep(STOP_GRACE_MS);
  });

  await Promise.race([relay.done, graceExpired]);
  relay.stop();
  onSignals(() => recorder.stopWaiting());
  recorder.endOutput();
  if (!recorder.sawSession)
    warn('The input held no Claude Code events. Give claude `--output-format stream-json --verbose`.');
  await Promise.all([recorder.close(), Promise.race([stdout.release(), graceExpired])]);
  await appendSummary(agent, options);
  return stoppedBy ? { signal: stoppedBy } : { code: Number(stdout.hasFailed) };
}
