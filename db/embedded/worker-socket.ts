import { Duplex } from 'node:stream';
import type { Worker } from 'node:worker_threads';

const TERMINATE = 'X'.charCodeAt(0);

/**
 * Acts as the socket that postgres.js talks to. It splits the wire protocol into messages and posts them to PGlite's
 * worker thread.
 */
export class WorkerSocket extends Duplex {
  private unsent: Buffer = Buffer.alloc(0);
  private started = false;
  private readonly onReply = (reply: Uint8Array): void => {
    if (reply.length > 0) this.push(reply);
  };

  constructor(private readonly worker: Worker) {
    super();
    worker.on('message', this.onReply);
  }

  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.unsent = Buffer.concat([this.unsent, chunk]);
    const messages: Uint8Array[] = [];
    for (let message = this.nextMessage(); message; message = this.nextMessage()) {
      // A Terminate message is dropped, because the engine outlives its connections and is closed separately.
      if (message[0] !== TERMINATE) messages.push(new Uint8Array(message));
    }
    if (messages.length > 0) this.worker.postMessage(messages);
    done();
  }

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.worker.off('message', this.onReply);
    done(error);
  }

  private nextMessage(): Buffer | undefined {
    // Every message but the first begins with a type byte, which its length does not count.
    const typeBytes = this.started ? 1 : 0;
    if (this.unsent.length < typeBytes + 4) return undefined;
    const length = typeBytes + this.unsent.readUInt32BE(typeBytes);
    if (this.unsent.length < length) return undefined;
    const message = this.unsent.subarray(0, length);
    this.unsent = this.unsent.subarray(length);
    this.started = true;
    return message;
  }
}
