import { type AgentOptions, createAgent } from '../agent';
import { warn } from '../errors';
import type { Env } from '../host/home';
import { Recorder } from '../run/recorder';
import { flushed, relay } from '../run/relay';
import { type Ending, onSignals } from '../run/signals';

export async function pipe(options: AgentOptions, env: Env): Promise<Ending> {
  const recorder = new Recorder(createAgent(options, env, 'beside_command'), env, { kind: 'pipe' });
  const copying = relay(process.stdin, process.stdout, (chunk) => recorder.read(chunk));
  let stoppedBy: NodeJS.Signals | undefined;
  let hasEnded = false;
  onSignals((signal) => {
    if (hasEnded || stoppedBy) {
      recorder.stopWaiting();
      process.stdin.destroy();
    }
    // Ctrl-C reaches the writer too, which still has its last result to write.
    stoppedBy ??= signal;
    copying.finishSoon();
  });

  await copying.done;
  hasEnded = true;
  recorder.endOutput();
  if (!recorder.sawSession)
    warn('The input held no Claude Code events. Give claude `--output-format stream-json --verbose`.');
  await recorder.close();
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  return stoppedBy ? { signal: stoppedBy } : { code: 0 };
}
