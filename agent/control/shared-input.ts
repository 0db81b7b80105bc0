import type { Readable, Writable } from 'node:stream';

const NEWLINE = 0x0a;

/** Passes the caller's input on by whole lines, so that one of ours can go between any two. */
export class SharedInput {
  private partial: Buffer[] = [];

  constructor(
    private readonly caller: Readable,
    private readonly command: Writable,
    private readonly onLine: (line: string) => void,
  ) {
    // The caller then meets the broken pipe that it would have met without us.
    command.on('error', () => undefined).on('close', () => caller.destroy());
    command.on('drain', () => caller.resume());
    const end = (): void => {
      const rest = Buffer.concat(this.partial.splice(0));
      command.end(rest);
      this.tell(rest);
    };
    caller
      .on('data', (chunk: Buffer) => this.pass(chunk))
      .on('end', end)
      .on('error', end);
  }

  /** False once the input is closed. */
  insert(lines: string): boolean {
    if (!this.command.writable) return false;
    this.command.write(lines);
    return true;
  }

  private tell(lines: Buffer): void {
    for (const line of lines.toString().split('\n')) if (line) this.onLine(line);
  }

  private pass(chunk: Buffer): void {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const lines = Buffer.concat([...this.partial.splice(0), chunk.subarray(0, end)]);
      if (!this.command.write(lines)) this.caller.pause();
      this.tell(lines);
    }
    if (end < chunk.length) this.partial.push(chunk.subarray(end));
  }
}
