import fs from 'node:fs';
import os from 'node:os';
import { Writable } from 'node:stream';
import { isatty } from 'node:tty';
import { codeOf, messageOf, warn } from '../errors';

const RETRY_MS = 5;

/** Node makes a pipe non-blocking for its own streams, and so for every other process that writes to the same pipe. */
function restoreBlocking(stream: NodeJS.WriteStream): void {
  (stream as { _handle?: { setBlocking?(blocking: boolean): void } })._handle?.setBlocking?.(true);
}

/** Our stdout or stderr, written from the thread pool, so that a slow reader holds up nothing else. */
export class Output extends Writable {
  /** It could not be written, for another reason than that its reader had enough. */
  hasFailed = false;

  constructor(readonly fd: 1 | 2) {
    super({ highWaterMark: 64 * 1024 });
    restoreBlocking(fd === 1 ? process.stdout : process.stderr);
    this.on('error', () => undefined);
  }

  override _write(chunk: Buffer, encoding: string, done: (error?: Error) => void): void {
    fs.write(this.fd, chunk, (error, written) => {
      if (codeOf(error) === 'EAGAIN') setTimeout(() => this._write(chunk, encoding, done), RETRY_MS);
      else if (error) done(this.judge(error));
      else if (written < chunk.length) this._write(chunk.subarray(written), encoding, done);
      else done();
    });
  }

  /** Waits until all that was written has left the process. */
  flushed(): Promise<void> {
    return new Promise((resolve) =>
      this.writableLength === 0 || this.destroyed ? resolve() : this.write('', () => resolve()),
    );
  }

  /** Lets the next command of a pipeline see the end of its input now, rather than after our delivery. */
  async release(): Promise<void> {
    await this.flushed();
    if (isatty(this.fd) || process.platform === 'win32') return;
    fs.closeSync(this.fd);
    // Takes the number again, so that no later file gets it.
    fs.openSync(os.devNull, 'w');
  }

  /** A full disk under stderr is no reason to end a run. */
  private judge(error: Error): Error | undefined {
    if (codeOf(error) === 'EPIPE' || codeOf(error) === 'ECONNRESET') return error;
    if (this.fd === 2) return undefined;
    this.hasFailed = true;
    warn(`Cannot write the output: ${messageOf(error)}`);
    return error;
  }
}
