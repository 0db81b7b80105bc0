import { type AgentOptions, createAgent } from '../agent';
import { warn } from '../errors';
import type { Env } from '../host/home';
import { Recorder } from '../run/recorder';
import { closeStdout, Relay } from '../run/relay';
import { type Ending, onSignals } from '../run/signals';

/** Ctrl-C reaches the writer too, which still has its last result to write. */
const LAST_WORDS_MS = 2000;

export async function pipe(options: AgentOptions, env: Env): Promise<Ending> {
  const recorder = new Recorder(createAgent(options, env, 'beside_command'), env, { kind: 'pipe' });
  const relay = new Relay(process.stdin, process.stdout, { onChunk: (chunk) => recorder.read(chunk) });
  let stoppedBy: NodeJS.Signals | undefined;
  let hasEnded = false;
  onSignals((signal) => {
    if (hasEnded || stoppedBy) recorder.stopWaiting();
    setTimeout(() => relay.stop(), stoppedBy ? 0 : LAST_WORDS_MS);
    stoppedBy ??= signal;
  });

  await relay.done;
  hasEnded = true;
  recorder.endOutput();
  if (!recorder.sawSession)
    warn('The input held no Claude Code events. Give claude `--output-format stream-json --verbose`.');
  await Promise.all([recorder.close(), closeStdout()]);
  return stoppedBy ? { signal: stoppedBy } : { code: Number(relay.hasFailed) };
}
