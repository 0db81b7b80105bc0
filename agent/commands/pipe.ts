import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentOptions, createAgent } from '../agent';
import { warn } from '../errors';
import type { Env } from '../host/home';
import { Output } from '../run/output';
import { Recorder } from '../run/recorder';
import { Relay } from '../run/relay';
import { type Ending, LAST_WORDS_MS, onSignals, stopRequested } from '../run/signals';

export async function pipe(options: AgentOptions, env: Env): Promise<Ending> {
  const [stdout, stderr] = [new Output(1), new Output(2)];
  const recorder = new Recorder(createAgent(options, env, 'beside_command', stderr), env, { kind: 'pipe' });
  const relay = new Relay(process.stdin, stdout, { onChunk: (chunk) => recorder.read(chunk) });
  let stoppedBy: NodeJS.Signals | undefined;
  const cutOff = stopRequested().then((signal) => {
    stoppedBy = signal;
    return sleep(LAST_WORDS_MS);
  });

  await Promise.race([relay.done, cutOff]);
  relay.stop();
  onSignals(() => recorder.stopWaiting());
  recorder.endOutput();
  if (!recorder.sawSession)
    warn('The input held no Claude Code events. Give claude `--output-format stream-json --verbose`.');
  await Promise.all([recorder.close(), Promise.race([stdout.release(), cutOff])]);
  return stoppedBy ? { signal: stoppedBy } : { code: Number(stdout.hasFailed) };
}
