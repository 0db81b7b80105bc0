import { complainsOfVerbose, readCommandLine } from '@/lib/stream/command-line';
import { PlainOutput } from '@/lib/stream/plain-output';
import { redact } from '@/lib/stream/redact';
import type { MetaOf } from '@/lib/wire/meta';
import { type AgentOptions, createAgent } from '../agent';
import { warn } from '../errors';
import type { Env } from '../host/home';
import { type Child, startChild } from '../run/child';
import { Recorder } from '../run/recorder';
import { flushed, relay } from '../run/relay';
import { type Ending, onSignals, reachesCommandAnyway } from '../run/signals';
import { StderrTail } from '../run/stderr-tail';

const PLACEHOLDER_AFTER_MS = 3000;
const STDERR_SENT_LENGTH = 4000;

type Ended = Awaited<Child['ended']>;

function faultOf(ended: Ended, recorder: Recorder, stderr: string): MetaOf<'exit'>['fault'] {
  if (recorder.sawSession) return undefined;
  if (ended.fault) return 'not_started';
  if (complainsOfVerbose(stderr)) return 'verbose_missing';
  return 'code' in ended && ended.code === 0 && recorder.skippedLines > 0 ? 'not_stream_json' : undefined;
}

/** Passes the command's output on until it has ended, and shows it to the recorder on the way. */
async function follow(child: Child, recorder: Recorder, stderr: StderrTail, plain?: PlainOutput): Promise<Ended> {
  const relays = [
    child.stdout &&
      relay(child.stdout, process.stdout, (chunk) => recorder.read(chunk), plain && ((chunk) => plain.push(chunk))),
    child.stderr && relay(child.stderr, process.stderr, (chunk) => stderr.push(chunk)),
  ];
  const placeholder = setTimeout(() => !recorder.sawSession && recorder.showPlaceholder(), PLACEHOLDER_AFTER_MS);
  const ended = await child.ended;
  clearTimeout(placeholder);
  for (const one of relays) one?.finishSoon();
  await Promise.all(relays.map((one) => one?.done));
  if (plain && process.stdout.writable) process.stdout.write(plain.end());
  recorder.endOutput();
  return ended;
}

function runUnwatched(command: string, args: string[]): Promise<Ending> {
  warn(
    'An interactive session writes no stream, so this one is not recorded. `runvigil watch` follows its transcript.',
  );
  const child = startChild(command, args, true);
  onSignals((signal) => reachesCommandAnyway(signal) || child.kill(signal));
  return child.ended;
}

export async function run(command: string, args: string[], options: AgentOptions, env: Env): Promise<Ending> {
  const { prompt, resumed, ...invocation } = readCommandLine(command, args);
  if (invocation.isInteractive && process.stdout.isTTY) return runUnwatched(command, args);

  const agent = createAgent(options, env, 'beside_command');
  const recorder = new Recorder(agent, env, { kind: 'child', takesInput: invocation.takesInput });
  let hasEnded = false;
  onSignals((signal) => (hasEnded ? recorder.stopWaiting() : reachesCommandAnyway(signal) || child.kill(signal)));
  const child = startChild(command, invocation.args, false);
  recorder.note({ meta: { kind: 'launch', resumed, hasPrompt: prompt !== undefined }, content: { text: prompt } });

  const stderr = new StderrTail();
  const ended = await follow(child, recorder, stderr, invocation.isPlainPrint ? new PlainOutput() : undefined);
  hasEnded = true;
  if (ended.fault) warn(ended.fault);
  const text = ended.fault ?? stderr.text(STDERR_SENT_LENGTH, (tail) => redact(tail, agent.privacy.patterns));
  recorder.note({ meta: { kind: 'exit', ...ended, fault: faultOf(ended, recorder, text ?? '') }, content: { text } });
  await recorder.close();
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  return ended;
}
