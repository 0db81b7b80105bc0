import { formatDuration, formatUsd } from '@/lib/base/format';
import { CLEAR_PROMPT, interruptLine, promptIn, promptLine } from '@/lib/stream/input';
import { type Message, name } from '@/lib/stream/raw';
import { COMMAND_TYPES, type ControlOutcome, MAX_MESSAGE_LENGTH, type RunLimit } from '@/lib/wire/control';
import type { Command } from '@/lib/wire/control-poll';
import type { MetaOf } from '@/lib/wire/meta';
import { warn, warnOnce } from '../errors';
import type { Child } from '../run/child';
import type { Recorder } from '../run/recorder';
import type { CommandPoller } from './command-poller';
import { CostMeter } from './cost-meter';
import type { RunApprovals } from './run-approvals';
import { type RunLimitOptions, RunLimits } from './run-limits';
import { SharedInput } from './shared-input';
import { stopProcessTree } from './stop';
import { TopicQueue } from './topic-queue';

type Stop = MetaOf<'control'> & { action: 'stop' | RunLimit };

export interface ControlOptions extends RunLimitOptions {
  allowControl?: boolean;
  /** This limit is in dollars. */
  maxCost?: number;
}

/** Returns the prompts that a command writes to the CLI, in order. */
function promptsOf({ type, text }: Command): string[] {
  const own = typeof text === 'string' && text && text.length <= MAX_MESSAGE_LENGTH ? [text] : [];
  return type === 'new_topic' ? [CLEAR_PROMPT, ...own] : type === 'message' ? own : [];
}

/** Acts on the running command: it carries out commands from the dashboard, if allowed, and enforces the run limits. */
export class Controller {
  readonly limits: RunLimits;
  /** This records the first stop, if there was one. */
  firstStop?: { meta: Stop; at: number };
  private readonly cost?: { meter: CostMeter; limitUsd: number };
  private readonly input?: SharedInput;
  private readonly approvals?: RunApprovals;
  private readonly topics = new TopicQueue();
  private readonly exited = new AbortController();
  private stopping?: Promise<void>;
  private prompts = 0;

  constructor(
    private readonly child: Child,
    private readonly recorder: Recorder,
    options: ControlOptions & { takesInput: boolean; poller?: CommandPoller; approvals?: RunApprovals },
  ) {
    this.approvals = options.approvals;
    this.limits = new RunLimits(options, options.takesInput, (limit, limitMs) => this.stopAtLimit(limit, limitMs));
    if (options.maxCost !== undefined) {
      const warnOfModel = warnOnce();
      const meter = new CostMeter(Math.floor(performance.timeOrigin), (model) =>
        warnOfModel(`${model} has no known price, so --max-cost counts it only when a result reports its cost.`),
      );
      this.cost = { meter, limitUsd: options.maxCost };
    }
    if (child.stdin) this.input = new SharedInput(process.stdin, child.stdin, (line) => this.noteInput(line));
    void options.poller?.listen(
      recorder.sourceId,
      (command, ageMs) => this.handleCommand(command, ageMs),
      this.exited.signal,
    );
    void child.ended.then(() => {
      this.exited.abort();
      this.limits.cancel();
    });
  }

  /** Takes each message of the command's output. */
  read(message: Message): void {
    const { input } = this;
    this.limits.read(message);
    if (input) {
      this.topics.read(message);
      this.approvals?.readOutput(message, (line) => input.insert(line));
    }
    this.countCost(message);
  }

  get stoppedBy(): Stop['action'] | undefined {
    return this.firstStop?.meta.action;
  }

  get hasHitLimit(): boolean {
    return this.stoppedBy !== undefined && this.stoppedBy !== 'stop';
  }

  /** Waits for a stop that is in progress, which lasts until the command's descendants have ended too. */
  async finish(): Promise<void> {
    await Promise.all([this.stopping, this.approvals?.close()]);
  }

  /** Call this when the command's output has ended. */
  endOutput(): void {
    this.topics.flush();
  }

  /** Records a prompt from stdin, because the CLI does not repeat prompts in its output unless it is asked to. */
  private noteInput(line: string): void {
    this.approvals?.readInput(line);
    const content = promptIn(line);
    if (!content) return;
    this.limits.notePrompt();
    this.topics.add(content.text, () => this.recordPrompt(content.text));
  }

  private recordPrompt(text: string | undefined, commandId?: string): void {
    this.recorder.note(
      { meta: { kind: 'control', action: 'message', outcome: 'done', commandId }, content: { text } },
      `${this.recorder.sourceId}-${++this.prompts}`,
    );
  }

  private stop(meta: Stop): void {
    const { pid, marker } = this.child;
    this.firstStop ??= { meta, at: Date.now() };
    this.limits.cancel();
    if (pid !== undefined) this.stopping ??= stopProcessTree(pid, marker, () => !this.exited.signal.aborted);
  }

  private stopAtLimit(action: RunLimit, limitMs: number): void {
    const limit = formatDuration(limitMs);
    warn(
      `Stopping the command: ${action === 'max_silence' ? `it has been silent for ${limit} (--max-silence)` : `it has run for ${limit} (--max-duration)`}.`,
    );
    const meta: Stop = { kind: 'control', action, outcome: 'done', limitMs };
    this.recorder.note({ meta });
    this.stop(meta);
  }

  private countCost(message: Message): void {
    if (!this.cost) return;
    const { meter, limitUsd } = this.cost;
    meter.read(message, Date.now());
    // The stop is deferred, so that it is recorded after the events that are being read now.
    if (meter.usd > limitUsd) queueMicrotask(() => this.stopAtCost(meter.usd, limitUsd));
  }

  private stopAtCost(usd: number, limitUsd: number): void {
    if (this.stoppedBy) return;
    warn(`Stopping the command: it has spent ${formatUsd(usd)}, and its limit is ${formatUsd(limitUsd)} (--max-cost).`);
    const meta: Stop = { kind: 'control', action: 'max_cost', outcome: 'done', limitUsd };
    this.recorder.note({ meta });
    this.stop(meta);
  }

  private handleCommand(given: Partial<Command>, ageMs: number): void {
    const [id, type] = [name(given.id), COMMAND_TYPES.find((known) => known === given.type)];
    if (!id || !type) return;
    const command = { ...given, id, type, validForMs: Number(given.validForMs) };
    const outcome = command.validForMs > ageMs ? this.execute(command) : 'expired';
    // The outcome is reported at once. A message that is for the current session is its own report.
    const isMessage = type === 'message' && outcome === 'done';
    if (!isMessage || this.topics.isWaiting) {
      const isDeferred = isMessage || undefined;
      this.recorder.note({ meta: { kind: 'control', action: type, outcome, commandId: id, isDeferred } }, id);
    }
    for (const [index, text] of (outcome === 'done' ? promptsOf(command) : []).entries())
      this.topics.add(text, type === 'new_topic' && index === 0 ? undefined : () => this.recordPrompt(text, id));
  }

  private execute(command: Command): ControlOutcome {
    if (command.type === 'stop') {
      if (!this.stopping) warn('Stopping the command, as asked from the dashboard.');
      this.stop({ kind: 'control', action: 'stop', outcome: 'done', commandId: command.id });
      return 'done';
    }
    const lines =
      command.type === 'interrupt' ? interruptLine(command.id) : promptsOf(command).map(promptLine).join('');
    if (!this.input || !lines || this.stopping) return 'refused';
    if (!this.input.insert(lines)) return 'input_closed';
    if (command.type !== 'interrupt') this.limits.notePrompt();
    return 'done';
  }
}
