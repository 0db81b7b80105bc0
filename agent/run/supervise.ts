import { setTimeout as sleep } from 'node:timers/promises';
import { complainsOfVerbose, type Invocation } from '@/lib/stream/command-line';
import { PlainOutput } from '@/lib/stream/plain-output';
import type { ExecutionReport } from '@/lib/wire/execution';
import type { MetaOf } from '@/lib/wire/meta';
import type { Agent, AgentOptions } from '../agent';
import { CommandPoller } from '../control/command-poller';
import { Controller, type ControlOptions } from '../control/controller';
import { newMarker } from '../control/processes';
import { RunApprovals } from '../control/run-approvals';
import { warn } from '../errors';
import { executionVariables, type JobOptions } from '../host/execution';
import type { Env } from '../host/home';
import { keepMemorySmall } from '../host/memory';
import { type Child, type ChildOptions, startChild } from './child';
import type { Output } from './output';
import { Recorder } from './recorder';
import { Relay } from './relay';
import { type ExitStatus, onSignals, STOP_GRACE_MS, stopRequested } from './signals';
import { StderrTail } from './stderr-tail';
import { appendSummary, type SummaryOptions } from './summary';
import { TranscriptRecorder } from './transcript-recorder';

const PLACEHOLDER_AFTER_MS = 3000;
/** Output is still recorded for this long after the command exits, in case a background process holds it open. */
const HAND_OVER_AFTER_MS = 500;

/**
 * A run that hits a limit exits with this code, as under `timeout`. The CLI itself exits 0 on SIGINT, which would make
 * a stopped job look successful.
 */
const LIMIT_EXIT_CODE = 124;

const NOTHING_RECORDED =
  'No Claude Code session was found, so none is recorded. If the command ran one, give claude `--output-format stream-json --verbose` and let its output reach stdout.';

export type RunOptions = AgentOptions & JobOptions & SummaryOptions & ControlOptions & { allowApprovals?: boolean };

interface RelayOptions {
  stdout: Output;
  stderr: Output;
  recorder: Recorder;
  tail: StderrTail;
  controller: Controller;
  plain?: PlainOutput;
}

/** Explains why the command produced no session, if the cause is one that the user can fix. */
function startFaultOf(ended: Awaited<Child['ended']>, recorder: Recorder, stderr: string): MetaOf<'exit'>['fault'] {
  if (recorder.sawSession) return undefined;
  if (ended.fault) return 'not_started';
  if (complainsOfVerbose(stderr)) return 'verbose_missing';
  return 'code' in ended && ended.code === 0 && recorder.skippedLines > 0 ? 'not_stream_json' : undefined;
}

/** Copies the command's stdout and stderr to ours, and records them, until the command has ended. */
async function relayOutput(
  child: Child,
  { stdout, stderr, recorder, tail, controller, plain }: RelayOptions,
): Promise<void> {
  const relays = [
    child.stdout &&
      new Relay(child.stdout, stdout, {
        onChunk(chunk) {
          // For a command that writes no Claude Code messages, any output counts as progress.
          if (!recorder.sawSession) controller.limits.noteProgress();
          return recorder.read(chunk);
        },
        rewrite: plain && ((chunk) => plain.push(chunk)),
      }),
    child.stderr && new Relay(child.stderr, stderr, { onChunk: (chunk) => void tail.push(chunk) }),
  ].filter((relay) => relay instanceof Relay);
  await child.ended;
  // A stop ends a script before its run, which still has its result to write.
  await controller.finish();
  for (const relay of relays) relay.handOverAfter(HAND_OVER_AFTER_MS);
  await Promise.all(relays.map((relay) => relay.done));
  if (plain) stdout.write(plain.end());
}

/** A command that may start, and what has been made ready for it. */
interface Launch extends Pick<ChildOptions, 'inherited' | 'pipes' | 'variables'> {
  command: string;
  invocation: Invocation;
  agent: Agent;
  execution: ExecutionReport;
  /** The execution is that of another `run`, inside whose command this one is. */
  isEnclosed: boolean;
  isStoppable: boolean;
  stdout: Output;
  stderr: Output;
}

/** Starts the command, passes its output through and records its session. Returns how this process should exit. */
export async function supervise(launch: Launch, options: RunOptions, env: Env): Promise<ExitStatus> {
  const { command, agent, execution, isEnclosed, isStoppable, stdout, stderr, inherited, pipes, variables } = launch;
  const { args, prompt, resumed, writesMessages, takesInput, isPlainPrint } = launch.invocation;
  const tail = new StderrTail();
  agent.tags.execution = execution;
  const poller = options.allowControl && agent.post ? new CommandPoller(agent.post) : undefined;
  const recorder = new Recorder(agent, env, { kind: 'child', takesInput, controlHash: poller?.hash });
  const approvals = options.allowApprovals ? RunApprovals.start(agent, options, env) : undefined;
  const stop = stopRequested();
  const child = startChild(command, args, {
    inherited,
    pipes,
    takeInput: takesInput && (poller !== undefined || approvals !== undefined || options.maxSilence !== undefined),
    marker: isStoppable ? newMarker() : undefined,
    variables: { ...variables, ...executionVariables(execution), ...approvals?.variables },
  });
  // This comes after the start, because Node's own modules load more slowly once a flag has changed.
  keepMemorySmall();
  recorder.pid = child.pid;
  const controller = new Controller(child, recorder, { ...options, takesInput, poller, approvals });
  const transcripts =
    writesMessages || takesInput || child.pid === undefined
      ? undefined
      : new TranscriptRecorder(agent, env, child.pid, poller?.hash);
  if (transcripts) transcripts.onMessage = (message) => controller.read(message);
  recorder.onMessage = (message) => {
    controller.read(message);
    transcripts?.noteStreamed(message);
  };
  recorder.needsNoPlaceholder = () => transcripts?.sawSession ?? false;
  const placeholder = setTimeout(() => !recorder.sawSession && recorder.showPlaceholder(), PLACEHOLDER_AFTER_MS);
  void child.ended.then(() => clearTimeout(placeholder));
  const graceExpired = Promise.all([stop, child.ended]).then(([signal]) => sleep(STOP_GRACE_MS, signal));
  recorder.note({ meta: { kind: 'launch', resumed, hasPrompt: prompt !== undefined }, content: { text: prompt } });

  const relaying = relayOutput(child, {
    stdout,
    stderr,
    recorder,
    tail,
    controller,
    plain: isPlainPrint ? new PlainOutput() : undefined,
  });
  await Promise.race([relaying, graceExpired]);
  onSignals(() => {
    recorder.stopWaiting();
    transcripts?.stopWaiting();
  });
  recorder.endOutput();
  controller.endOutput();
  const ended = await child.ended;
  await controller.finish();
  await transcripts?.finish();
  if (controller.firstStop) await transcripts?.noteStop(controller.firstStop.meta, controller.firstStop.at);
  const text = ended.fault ?? tail.scrubbed(agent.privacy.patterns);
  recorder.note({
    meta: { kind: 'exit', ...ended, fault: startFaultOf(ended, recorder, text ?? '') },
    content: { text },
  });
  const exit = 'code' in ended ? { exitCode: ended.code } : { signal: ended.signal };
  // The script around this command may try it again, so only the script's own end decides its execution.
  if (!isEnclosed) agent.tags.execution = { ...execution, ...exit, stoppedBy: controller.stoppedBy };
  const hasFailed = controller.hasHitLimit || !('code' in ended) || ended.code !== 0;
  const usePlaceholder = writesMessages || (hasFailed && !transcripts?.sawSession);
  recorder.needsNoPlaceholder = () => !usePlaceholder;
  if (!usePlaceholder && !recorder.sawSession && !transcripts?.sawSession) warn(NOTHING_RECORDED);

  const written = relaying.then(() => Promise.all([stdout.release(), stderr.flushed()])).then(() => undefined);
  const [signalDuringWrite] = await Promise.all([
    Promise.race([written, graceExpired]),
    recorder.close({ usePlaceholder }),
    transcripts?.close(),
  ]);
  // Only a signal can end a process that is blocked in a write.
  if (signalDuringWrite) return { signal: signalDuringWrite };
  await appendSummary(agent, options);
  if (controller.hasHitLimit) return { code: LIMIT_EXIT_CODE };
  // Without the agent, the command would have hit the same write error and failed.
  return stdout.hasFailed && 'code' in ended && ended.code === 0 ? { code: 1 } : ended;
}
