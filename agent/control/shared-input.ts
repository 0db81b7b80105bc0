import type { Readable, Writable } from 'node:stream';

const NEWLINE = 0x0a;

/** Copies the caller's stdin to the command in whole lines, so that the agent can insert a line between any two. */
export class SharedInput {
  private partial: Buffer[] = [];

  constructor(
    private readonly caller: Readable,
    private readonly command: Writable,
    private readonly onLine: (line: string) => void,
  ) {
    // Closing our stdin gives the caller the same broken pipe that it would get without the agent.
    command.on('error', () => undefined).on('close', () => caller.destroy());
    command.on('drain', () => caller.resume());
    const end = (): void => {
      const rest = Buffer.concat(this.partial.splice(0));
      command.end(rest);
      this.emitLines(rest);
    };
    caller
      .on('data', (chunk: Buffer) => this.forward(chunk))
      .on('end', end)
      .on('error', end);
  }

  /** Returns false if the command's stdin is closed. */
  insert(lines: string): boolean {
    if (!this.command.writable) return false;
    this.command.write(lines);
    return true;
  }

  private emitLines(lines: Buffer): void {
    for (const line of lines.toString().split('\n')) if (line) this.onLine(line);
  }

  private forward(chunk: Buffer): void {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const lines = Buffer.concat([...this.partial.splice(0), chunk.subarray(0, end)]);
      if (!this.command.write(lines)) this.caller.pause();
      this.emitLines(lines);
    }
    if (end < chunk.length) this.partial.push(chunk.subarray(end));
  }
}
