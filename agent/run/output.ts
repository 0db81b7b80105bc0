import fs from 'node:fs';
import os from 'node:os';
import { Writable } from 'node:stream';
import { isatty } from 'node:tty';
import { codeOf, messageOf, warn } from '../errors';

const RETRY_MS = 5;

/** Node makes a pipe non-blocking, which also affects every other process that writes to it. This undoes that. */
function restoreBlocking(stream: NodeJS.WriteStream): void {
  (stream as { _handle?: { setBlocking?(blocking: boolean): void } })._handle?.setBlocking?.(true);
}

/** Writes to our stdout or stderr from the thread pool, so that a slow reader holds up nothing else. */
export class Output extends Writable {
  /** This is true after a write error other than the reader closing the pipe. */
  hasFailed = false;

  constructor(readonly fd: 1 | 2) {
    super({ highWaterMark: 64 * 1024 });
    restoreBlocking(fd === 1 ? process.stdout : process.stderr);
    this.on('error', () => undefined);
  }

  override _write(chunk: Buffer, encoding: string, done: (error?: Error) => void): void {
    fs.write(this.fd, chunk, (error, written) => {
      if (codeOf(error) === 'EAGAIN') setTimeout(() => this._write(chunk, encoding, done), RETRY_MS);
      else if (error) done(this.handleWriteError(error));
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

  /**
   * Closes the output, so that the next command in a pipeline sees the end of its input without waiting for our
   * delivery.
   */
  async release(): Promise<void> {
    await this.flushed();
    if (isatty(this.fd) || process.platform === 'win32') return;
    fs.closeSync(this.fd);
    // This takes the descriptor's number again, so that no file opened later gets it.
    fs.openSync(os.devNull, 'w');
  }

  /** Returns the error if it should end the stream. A full disk under stderr is no reason to end a run. */
  private handleWriteError(error: Error): Error | undefined {
    if (codeOf(error) === 'EPIPE' || codeOf(error) === 'ECONNRESET') return error;
    if (this.fd === 2) return undefined;
    this.hasFailed = true;
    warn(`Cannot write the output: ${messageOf(error)}`);
    return error;
  }
}
