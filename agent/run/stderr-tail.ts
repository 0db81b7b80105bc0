import { scrubText } from '@/lib/stream/scrub';

const SENT_LENGTH = 4000;

/**
 * More is kept than is sent, because a secret is recognised by its start, which may come before the part that is sent.
 */
const KEPT_BYTES = 64 * 1024;

/** Keeps the end of a command's stderr, to send with its exit event. */
export class StderrTail {
  private bytes: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): void {
    this.bytes = Buffer.concat([this.bytes, chunk]).subarray(-KEPT_BYTES);
  }

  scrubbed(patterns: RegExp[]): string | undefined {
    return scrubText(this.bytes.toString(), patterns).trimEnd().slice(-SENT_LENGTH) || undefined;
  }
}
