import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { complainsOfVerbose, readCommandLine } from '@/lib/stream/command-line';
import { PlainOutput } from '@/lib/stream/plain-output';
import type { MetaOf } from '@/lib/wire/meta';
import { type AgentOptions, createAgent } from '../agent';
import type { Brakes } from '../control/brakes';
import { Controller, type ControlOptions } from '../control/controller';
import { newMark } from '../control/processes';
import { Remote } from '../control/remote';
import { UserError, warn } from '../errors';
import type { Env } from '../host/home';
import { type Child, startChild } from '../run/child';
import { Output } from '../run/output';
import { Recorder } from '../run/recorder';
import { Relay } from '../run/relay';
import { type Ending, LAST_WORDS_MS, onSignals, stopRequested } from '../run/signals';
import { StderrTail } from '../run/stderr-tail';

const PLACEHOLDER_AFTER_MS = 3000;
const LINGER_MS = 500;

/** As `timeout` gives. The CLI itself exits 0 on SIGINT, and a job that was cut off must not pass for green. */
const BRAKED_STATUS = 124;

export type RunOptions = AgentOptions & ControlOptions;

interface Taps {
  stdout: Output;
  stderr: Output;
  recorder: Recorder;
  tail: StderrTail;
  brakes: Brakes;
  plain?: PlainOutput;
}

function faultOf(ended: Awaited<Child['ended']>, recorder: Recorder, stderr: string): MetaOf<'exit'>['fault'] {
  if (recorder.sawSession) return undefined;
  if (ended.fault) return 'not_started';
  if (complainsOfVerbose(stderr)) return 'verbose_missing';
  return 'code' in ended && ended.code === 0 && recorder.skippedLines > 0 ? 'not_stream_json' : undefined;
}

/** Passes the command's output on until it has ended. */
async function follow(child: Child, { stdout, stderr, recorder, tail, brakes, plain }: Taps): Promise<void> {
  const relays = [
    child.stdout &&
      new Relay(child.stdout, stdout, {
        onChunk(chunk) {
          // Of a command that writes no messages, any output shows life.
          if (!recorder.sawSession) brakes.noteLife();
          return recorder.read(chunk);
        },
        rewrite: plain && ((chunk) => plain.push(chunk)),
      }),
    child.stderr && new Relay(child.stderr, stderr, { onChunk: (chunk) => void tail.push(chunk) }),
  ].filter((relay) => relay instanceof Relay);
  const placeholder = setTimeout(() => !recorder.sawSession && recorder.showPlaceholder(), PLACEHOLDER_AFTER_MS);
  await child.ended;
  clearTimeout(placeholder);
  for (const relay of relays) relay.handOverAfter(LINGER_MS);
  await Promise.all(relays.map((relay) => relay.done));
  if (plain) stdout.write(plain.end());
}

export async function run(command: string, args: string[], options: RunOptions, env: Env): Promise<Ending> {
  const { prompt, resumed, ...invocation } = readCommandLine(command, args);
  const isStoppable = options.allowControl || options.maxSilence || options.maxDuration;
  if (invocation.isInteractive && isatty(1)) {
    if (isStoppable) throw new UserError('An interactive session cannot be controlled or braked. Give claude `-p`.');
    warn(
      'An interactive session writes no stream, so this one is not recorded. `runvigil watch` follows its transcript.',
    );
    return startChild(command, args, { keepTerminal: true }).ended;
  }

  const [stdout, stderr, tail] = [new Output(1), new Output(2), new StderrTail()];
  const agent = createAgent(options, env, 'beside_command', stderr);
  const { takesInput } = invocation;
  const remote = options.allowControl && agent.post ? new Remote(agent.post) : undefined;
  const recorder = new Recorder(agent, env, { kind: 'child', takesInput, controlHash: remote?.hash });
  const stop = stopRequested();
  const child = startChild(command, invocation.args, {
    takeInput: takesInput && (remote !== undefined || options.maxSilence !== undefined),
    mark: isStoppable ? newMark() : undefined,
  });
  const controller = new Controller(child, recorder, { ...options, takesInput, remote });
  recorder.onMessage = (message) => controller.brakes.read(message);
  const cutOff = Promise.all([stop, child.ended]).then(([signal]) => sleep(LAST_WORDS_MS, signal));
  recorder.note({ meta: { kind: 'launch', resumed, hasPrompt: prompt !== undefined }, content: { text: prompt } });

  const following = follow(child, {
    stdout,
    stderr,
    recorder,
    tail,
    brakes: controller.brakes,
    plain: invocation.isPlainPrint ? new PlainOutput() : undefined,
  });
  await Promise.race([following, cutOff]);
  onSignals(() => recorder.stopWaiting());
  recorder.endOutput();
  const ended = await child.ended;
  await controller.finish();
  const text = ended.fault ?? tail.scrubbed(agent.privacy.patterns);
  recorder.note({ meta: { kind: 'exit', ...ended, fault: faultOf(ended, recorder, text ?? '') }, content: { text } });

  const written = following.then(() => Promise.all([stdout.release(), stderr.flushed()])).then(() => undefined);
  const [unwrittenAt] = await Promise.all([Promise.race([written, cutOff]), recorder.close()]);
  // Only a signal ends a process that is blocked in a write.
  if (unwrittenAt) return { signal: unwrittenAt };
  if (controller.hasBraked) return { code: BRAKED_STATUS };
  // The command would have met the same fault in writing, and failed.
  return stdout.hasFailed && 'code' in ended && ended.code === 0 ? { code: 1 } : ended;
}
