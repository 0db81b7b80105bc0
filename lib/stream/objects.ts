/** Finds top-level JSON objects in text that arrives line by line, by counting braces outside strings. */
export class ObjectScanner {
  private depth = 0;
  private lines: string[] = [];
  heldLength = 0;

  get isOpen(): boolean {
    return this.depth > 0;
  }

  get heldLines(): number {
    return this.lines.length;
  }

  /** The objects that end on this line. A JSON string cannot span lines, so one left open marks the line as cut. */
  scan(line: string): { objects: string[]; cut: boolean } {
    const objects: string[] = [];
    let start = 0;
    let inString = false;
    for (let at = 0; at < line.length; at++) {
      const character = line[at];
      if (inString) {
        if (character === '\\') at++;
        else if (character === '"') inString = false;
      } else if (character === '"') {
        inString = this.isOpen;
      } else if (character === '{') {
        if (this.depth++ === 0) start = at;
      } else if (character === '}' && this.isOpen && --this.depth === 0) {
        objects.push([...this.lines, line.slice(start, at + 1)].join('\n'));
        this.reset();
      }
    }
    if (inString) {
      this.reset();
    } else if (this.isOpen) {
      this.lines.push(line.slice(start));
      this.heldLength += line.length - start + 1;
    }
    return { objects, cut: inString };
  }

  reset(): void {
    this.depth = 0;
    this.lines = [];
    this.heldLength = 0;
  }
}
