import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { Output } from './output';

export interface Tap {
  /** Sees each chunk after it has been passed on. The next one waits for a promise that it returns. */
  onChunk(chunk: Buffer): Promise<void> | undefined;
  /** Changes what is passed on. */
  rewrite?(chunk: Buffer): string;
}

/** Copies `input` to `output` at the pace of its reader. */
export class Relay {
  /** The input ended, the output was closed, or the rest was handed over. */
  readonly done: Promise<void>;
  private holds = 0;
  private bytes = 0;

  constructor(
    private readonly input: Readable,
    private readonly output: Output,
    private readonly tap: Tap,
  ) {
    // Closing our end gives the writer the broken pipe that it would have met without us.
    output.on('error', () => this.stop());
    input.on('error', () => undefined).on('data', this.onData);
    this.done = new Promise((resolve) => input.once('end', resolve).once('close', resolve));
  }

  /**
   * For when the command has exited. What it left running may hold its output open for good, so after `ms` a `cat`
   * takes our place. A slow reader first gets all that the command itself wrote, which is less than a megabyte.
   */
  handOverAfter(ms: number): void {
    const enough = this.bytes + 2 ** 20;
    // Timers run before the pipes are read, and a busy machine must not make a finished output look open.
    const timer = setInterval(
      () => setImmediate(() => (this.holds === 0 || this.bytes >= enough) && this.handOver(timer)),
      ms,
    );
    void this.done.then(() => clearInterval(timer));
  }

  stop(): void {
    this.input.destroy();
  }

  private readonly onData = (chunk: Buffer): void => {
    this.bytes += chunk.length;
    const passed = this.tap.rewrite?.(chunk) ?? chunk;
    if (passed.length > 0 && !this.output.write(passed))
      this.holdUntil(new Promise((resolve) => this.output.once('drain', resolve)));
    const busy = this.tap.onChunk(chunk);
    if (busy) this.holdUntil(busy);
  };

  private holdUntil(released: Promise<void>): void {
    this.holds++;
    this.input.pause();
    void released.then(() => --this.holds === 0 && this.input.resume());
  }

  private async handOver(timer: NodeJS.Timeout): Promise<void> {
    clearInterval(timer);
    this.holdUntil(this.done);
    // Reading passes on what is buffered here, and that must be out before `cat` writes.
    do await this.output.flushed();
    while (this.input.read() !== null);
    if (this.input.destroyed) return;
    spawn('cat', { stdio: [this.input, this.output.fd, 'ignore'] })
      .on('error', () => undefined)
      .unref();
    this.stop();
  }
}
