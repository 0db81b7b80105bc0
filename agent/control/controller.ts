// All that may act on a running command: the dashboard, where the command line allowed it, and the brakes.
import { formatDuration } from '@/lib/base/format';
import { clearLine, interruptLine, promptIn, promptLine } from '@/lib/stream/input';
import { name } from '@/lib/stream/raw';
import {
  COMMAND_TYPES,
  type Command,
  type ControlOutcome,
  MAX_MESSAGE_LENGTH,
  type RunLimit,
} from '@/lib/wire/control';
import { warn } from '../errors';
import type { Child } from '../run/child';
import type { Recorder } from '../run/recorder';
import { type BrakeOptions, Brakes } from './brakes';
import type { Remote } from './remote';
import { SharedInput } from './shared-input';
import { stopFamily } from './stop';

export interface ControlOptions extends BrakeOptions {
  allowControl?: boolean;
}

function linesOf({ id, type, text }: Command): string | undefined {
  if (type === 'interrupt') return interruptLine(id);
  const prompt = typeof text === 'string' && text && text.length <= MAX_MESSAGE_LENGTH ? promptLine(text) : undefined;
  return type === 'new_topic' ? clearLine() + (prompt ?? '') : prompt;
}

export class Controller {
  readonly brakes: Brakes;
  hasBraked = false;
  private readonly input?: SharedInput;
  private readonly over = new AbortController();
  private stopping?: Promise<void>;
  private prompts = 0;

  constructor(
    private readonly child: Child,
    private readonly recorder: Recorder,
    options: BrakeOptions & { takesInput: boolean; remote?: Remote },
  ) {
    this.brakes = new Brakes(options, options.takesInput, (brake, limitMs) => this.brake(brake, limitMs));
    if (child.stdin) this.input = new SharedInput(process.stdin, child.stdin, (line) => this.noteInput(line));
    void options.remote?.listen(recorder.sourceId, (command, ageMs) => this.obey(command, ageMs), this.over.signal);
    void child.ended.then(() => {
      this.over.abort();
      this.brakes.release();
    });
  }

  /** A stop goes on after the command has ended, until its descendants have too. */
  async finish(): Promise<void> {
    await this.stopping;
  }

  /** The CLI's output does not repeat the caller's prompts unless it is asked to. */
  private noteInput(line: string): void {
    const content = promptIn(line);
    if (!content) return;
    this.brakes.notePrompt();
    const id = `${this.recorder.sourceId}-${++this.prompts}`;
    this.recorder.note({ meta: { kind: 'control', action: 'message', outcome: 'done' }, content }, id);
  }

  private stop(): void {
    const { pid, mark } = this.child;
    this.brakes.release();
    if (pid !== undefined) this.stopping ??= stopFamily(pid, mark, () => !this.over.signal.aborted);
  }

  private brake(action: RunLimit, limitMs: number): void {
    const limit = formatDuration(limitMs);
    warn(
      `Stopping the command: ${action === 'max_silence' ? `it has been silent for ${limit} (--max-silence)` : `it has run for ${limit} (--max-duration)`}.`,
    );
    this.hasBraked = true;
    this.recorder.note({ meta: { kind: 'control', action, outcome: 'done', limitMs } });
    this.stop();
  }

  private obey(given: Partial<Command>, ageMs: number): void {
    const [id, type] = [name(given.id), COMMAND_TYPES.find((known) => known === given.type)];
    if (!id || !type) return;
    const command = { ...given, id, type, validForMs: Number(given.validForMs) };
    const outcome = command.validForMs > ageMs ? this.perform(command) : 'expired';
    const text = outcome === 'done' && type !== 'stop' && type !== 'interrupt' ? command.text : undefined;
    this.recorder.note({ meta: { kind: 'control', action: type, outcome, commandId: id }, content: { text } }, id);
  }

  private perform(command: Command): ControlOutcome {
    if (command.type === 'stop') {
      if (!this.stopping) warn('Stopping the command, as asked from the dashboard.');
      this.stop();
      return 'done';
    }
    const lines = linesOf(command);
    if (!this.input || lines === undefined || this.stopping) return 'refused';
    if (!this.input.insert(lines)) return 'input_closed';
    if (command.type !== 'interrupt') this.brakes.notePrompt();
    return 'done';
  }
}
