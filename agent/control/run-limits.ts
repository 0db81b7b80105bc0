import { isAtWorkAfter, showsProgress, wakeUpIn } from '@/lib/stream/pace';
import type { Message } from '@/lib/stream/raw';
import type { RunLimit } from '@/lib/wire/control';

export interface RunLimitOptions {
  /** Both limits are in milliseconds. */
  maxSilence?: number;
  maxDuration?: number;
}

/** Node fires a timer at once if its delay is longer than this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Times a run against `--max-silence` and `--max-duration`, and calls `onExceeded` when it passes either. */
export class RunLimits {
  private silenceTimer?: NodeJS.Timeout;
  private readonly durationTimer?: NodeJS.Timeout;
  private isWorking: boolean;
  private wakesAt = 0;
  private isCancelled = false;

  /** A run that `takesInput` is not counted as silent while it waits for its next prompt. */
  constructor(
    private readonly options: RunLimitOptions,
    private readonly takesInput: boolean,
    private readonly onExceeded: (limit: RunLimit, limitMs: number) => void,
  ) {
    const { maxDuration } = options;
    if (maxDuration !== undefined)
      this.durationTimer = setTimeout(() => onExceeded('max_duration', maxDuration), maxDuration);
    this.isWorking = !takesInput;
    this.noteProgress();
  }

  read(message: Message): void {
    if (this.options.maxSilence === undefined) return;
    this.isWorking = isAtWorkAfter(message) ?? this.isWorking;
    this.wakesAt = wakeUpIn(message) ?? this.wakesAt;
    if (showsProgress(message)) this.noteProgress();
  }

  /** Starts the silence timer, because the command now owes an answer even if it never begins the turn. */
  notePrompt(): void {
    if (this.isWorking) return;
    this.isWorking = true;
    this.noteProgress();
  }

  noteProgress(): void {
    const { maxSilence } = this.options;
    clearTimeout(this.silenceTimer);
    if (maxSilence === undefined || this.isCancelled || (this.takesInput && !this.isWorking)) return;
    // Between turns, the CLI writes nothing until the wake-up that it has scheduled.
    const asleepMs = this.isWorking ? 0 : Math.max(0, this.wakesAt - Date.now());
    const delayMs = Math.min(asleepMs + maxSilence, MAX_TIMER_MS);
    this.silenceTimer = setTimeout(() => this.onExceeded('max_silence', maxSilence), delayMs);
  }

  cancel(): void {
    this.isCancelled = true;
    clearTimeout(this.silenceTimer);
    clearTimeout(this.durationTimer);
  }
}
