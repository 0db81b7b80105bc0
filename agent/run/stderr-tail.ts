import { withoutEscapes } from '@/lib/stream/wrappers';

/** More than is sent: a secret is recognised by its start, so redaction must see what precedes the end. */
const KEPT_BYTES = 64 * 1024;

export class StderrTail {
  private bytes: Buffer = Buffer.alloc(0);
  private isCut = false;

  push(chunk: Buffer): void {
    const all = Buffer.concat([this.bytes, chunk]);
    this.isCut ||= all.length > KEPT_BYTES;
    this.bytes = all.subarray(-KEPT_BYTES);
  }

  /** The last `length` characters, taken after `scrub` has seen all that was kept. */
  text(length: number, scrub: (text: string) => string): string | undefined {
    const kept = withoutEscapes(this.bytes.toString());
    const whole = this.isCut ? kept.replace(/^\S*/, '') : kept;
    return scrub(whole).trimEnd().slice(-length) || undefined;
  }
}
