import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { Output } from './output';

export interface RelayHooks {
  /** Receives each chunk after it is written. If it returns a promise, the next chunk waits for that. */
  onChunk(chunk: Buffer): Promise<void> | undefined;
  /** Returns the text to write in place of the chunk. */
  rewrite?(chunk: Buffer): string;
}

/** Copies `input` to `output`, no faster than the output's reader takes it. */
export class Relay {
  /** Resolves when the input ends, the output is closed, or `cat` has taken over. */
  readonly done: Promise<void>;
  private pauses = 0;
  private bytes = 0;

  constructor(
    private readonly input: Readable,
    private readonly output: Output,
    private readonly hooks: RelayHooks,
  ) {
    // Closing our end gives the writer the same broken pipe that it would get without the agent.
    output.on('error', () => this.stop());
    input.on('error', () => undefined).on('data', this.onData);
    this.done = new Promise((resolve) => input.once('end', resolve).once('close', resolve));
  }

  /**
   * Call this once the command has exited. A background process may hold its output open indefinitely, so after `ms` a
   * `cat` process takes over the copying. A slow reader first gets what the command itself wrote, which is under a
   * megabyte.
   */
  handOverAfter(ms: number): void {
    const byteLimit = this.bytes + 2 ** 20;
    // The check waits for `setImmediate` because timers run before pipes are read, and a finished output could look
    // open.
    const timer = setInterval(
      () => setImmediate(() => (this.pauses === 0 || this.bytes >= byteLimit) && this.handOver(timer)),
      ms,
    );
    void this.done.then(() => clearInterval(timer));
  }

  stop(): void {
    this.input.destroy();
  }

  private readonly onData = (chunk: Buffer): void => {
    this.bytes += chunk.length;
    const passed = this.hooks.rewrite?.(chunk) ?? chunk;
    if (passed.length > 0 && !this.output.write(passed))
      this.pauseUntil(new Promise((resolve) => this.output.once('drain', resolve)));
    const busy = this.hooks.onChunk(chunk);
    if (busy) this.pauseUntil(busy);
  };

  private pauseUntil(released: Promise<void>): void {
    this.pauses++;
    this.input.pause();
    void released.then(() => --this.pauses === 0 && this.input.resume());
  }

  private async handOver(timer: NodeJS.Timeout): Promise<void> {
    clearInterval(timer);
    this.pauseUntil(this.done);
    // Reading flushes what the input has buffered, which must be written before `cat` writes.
    do await this.output.flushed();
    while (this.input.read() !== null);
    if (this.input.destroyed) return;
    spawn('cat', { stdio: [this.input, this.output.fd, 'ignore'] })
      .on('error', () => undefined)
      .unref();
    this.stop();
  }
}
