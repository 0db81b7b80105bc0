import { complainsOfVerbose, readCommandLine } from '@/lib/stream/command-line';
import { PlainOutput } from '@/lib/stream/plain-output';
import type { MetaOf } from '@/lib/wire/meta';
import { type AgentOptions, createAgent } from '../agent';
import { warn } from '../errors';
import type { Env } from '../host/home';
import { type Child, startChild } from '../run/child';
import { Recorder } from '../run/recorder';
import { closeStdout, Relay } from '../run/relay';
import { type Ending, onSignals } from '../run/signals';
import { StderrTail } from '../run/stderr-tail';
import { Witness } from '../run/witness';

const PLACEHOLDER_AFTER_MS = 3000;
const LINGER_MS = 500;

type Ended = Awaited<Child['ended']>;

function faultOf(ended: Ended, recorder: Recorder, stderr: string): MetaOf<'exit'>['fault'] {
  if (recorder.sawSession) return undefined;
  if (ended.fault) return 'not_started';
  if (complainsOfVerbose(stderr)) return 'verbose_missing';
  return 'code' in ended && ended.code === 0 && recorder.skippedLines > 0 ? 'not_stream_json' : undefined;
}

/** Starts the command, and passes our signals on to it for as long as it runs. */
function startWithSignals(command: string, args: string[], keepTerminal: boolean, afterEnd?: () => void): Child {
  let hasEnded = false;
  onSignals(async (signal) => {
    if (hasEnded) afterEnd?.();
    else if (!(await witness.wasSentToGroup(signal))) child.kill(signal);
  });
  const child = startChild(command, args, keepTerminal);
  const witness = new Witness();
  void child.ended.then(({ fault }) => {
    if (fault) warn(fault);
    hasEnded = true;
  });
  return child;
}

/** Passes the command's output on until it has ended. Returns whether all of it could be written. */
async function follow(child: Child, recorder: Recorder, stderr: StderrTail, plain?: PlainOutput): Promise<boolean> {
  const relays = [
    child.stdout &&
      new Relay(child.stdout, process.stdout, {
        onChunk: (chunk) => recorder.read(chunk),
        rewrite: plain && ((chunk) => plain.push(chunk)),
      }),
    child.stderr && new Relay(child.stderr, process.stderr, { onChunk: (chunk) => void stderr.push(chunk) }),
  ].filter((relay) => relay instanceof Relay);
  const placeholder = setTimeout(() => !recorder.sawSession && recorder.showPlaceholder(), PLACEHOLDER_AFTER_MS);
  await child.ended;
  clearTimeout(placeholder);
  for (const relay of relays) relay.handOverAfter(LINGER_MS);
  await Promise.all(relays.map((relay) => relay.done));
  if (plain && process.stdout.writable)
    await new Promise((written) => process.stdout.write(plain.end(), () => setImmediate(written)));
  recorder.endOutput();
  return !relays.some((relay) => relay.hasFailed);
}

export async function run(command: string, args: string[], options: AgentOptions, env: Env): Promise<Ending> {
  const { prompt, resumed, ...invocation } = readCommandLine(command, args);
  if (invocation.isInteractive && process.stdout.isTTY) {
    warn(
      'An interactive session writes no stream, so this one is not recorded. `runvigil watch` follows its transcript.',
    );
    return startWithSignals(command, args, true).ended;
  }

  const agent = createAgent(options, env, 'beside_command');
  const recorder = new Recorder(agent, env, { kind: 'child', takesInput: invocation.takesInput });
  const child = startWithSignals(command, invocation.args, false, () => recorder.stopWaiting());
  recorder.note({ meta: { kind: 'launch', resumed, hasPrompt: prompt !== undefined }, content: { text: prompt } });

  const stderr = new StderrTail();
  const isWritten = await follow(child, recorder, stderr, invocation.isPlainPrint ? new PlainOutput() : undefined);
  const ended = await child.ended;
  const text = ended.fault ?? stderr.scrubbed(agent.privacy.patterns);
  recorder.note({ meta: { kind: 'exit', ...ended, fault: faultOf(ended, recorder, text ?? '') }, content: { text } });
  await Promise.all([recorder.close(), closeStdout()]);
  // The command would have met the same fault in writing, and failed.
  return !isWritten && 'code' in ended && ended.code === 0 ? { code: 1 } : ended;
}
