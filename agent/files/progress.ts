const REDRAW_MS = 100;
const LOG_LINE_MS = 5000;

/** Shows progress as one redrawn line in a terminal, or as a new line every few seconds in a log. */
export class Progress {
  private shownAt = Date.now();
  private isDrawn = false;

  constructor(private readonly output: NodeJS.WriteStream) {}

  show(text: string): void {
    const { isTTY } = this.output;
    if (Date.now() - this.shownAt < (isTTY ? REDRAW_MS : LOG_LINE_MS)) return;
    this.shownAt = Date.now();
    this.isDrawn = isTTY;
    this.output.write(isTTY ? `\r${text}\x1b[K` : `${text}\n`);
  }

  clear(): void {
    if (this.isDrawn) this.output.write('\r\x1b[K');
    this.isDrawn = false;
  }
}
