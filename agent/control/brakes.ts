import { isAtWorkAfter, showsProgress } from '@/lib/stream/pace';
import type { Message } from '@/lib/stream/raw';
import type { RunLimit } from '@/lib/wire/control';

export interface BrakeOptions {
  /** In milliseconds. */
  maxSilence?: number;
  maxDuration?: number;
}

export class Brakes {
  private silence?: NodeJS.Timeout;
  private readonly duration?: NodeJS.Timeout;
  private isAtWork: boolean;
  private isReleased = false;

  /** A run that `takesInput` may wait for it as long as it likes. */
  constructor(
    private readonly options: BrakeOptions,
    private readonly takesInput: boolean,
    private readonly apply: (brake: RunLimit, limitMs: number) => void,
  ) {
    const { maxDuration } = options;
    if (maxDuration !== undefined) this.duration = setTimeout(() => apply('max_duration', maxDuration), maxDuration);
    this.isAtWork = !takesInput;
    this.noteLife();
  }

  read(message: Message): void {
    if (this.takesInput) this.isAtWork = isAtWorkAfter(message) ?? this.isAtWork;
    if (showsProgress(message)) this.noteLife();
  }

  /** From here on it owes an answer, even if it never begins the turn. */
  notePrompt(): void {
    if (this.isAtWork) return;
    this.isAtWork = true;
    this.noteLife();
  }

  noteLife(): void {
    const { maxSilence } = this.options;
    clearTimeout(this.silence);
    if (maxSilence !== undefined && this.isAtWork && !this.isReleased)
      this.silence = setTimeout(() => this.apply('max_silence', maxSilence), maxSilence);
  }

  release(): void {
    this.isReleased = true;
    clearTimeout(this.silence);
    clearTimeout(this.duration);
  }
}
