import { scrubText } from '@/lib/stream/scrub';

const SENT_LENGTH = 4000;

/** More than is sent: a secret is recognised by its start, so redaction must see what precedes the end. */
const KEPT_BYTES = 64 * 1024;

export class StderrTail {
  private bytes: Buffer = Buffer.alloc(0);

  push(chunk: Buffer): void {
    this.bytes = Buffer.concat([this.bytes, chunk]).subarray(-KEPT_BYTES);
  }

  scrubbed(patterns: RegExp[]): string | undefined {
    return scrubText(this.bytes.toString(), patterns).trimEnd().slice(-SENT_LENGTH) || undefined;
  }
}
