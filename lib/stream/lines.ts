export const MAX_LINE_BYTES = 64 * 2 ** 20;

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** A line's text, or for one past the limit only its size. `end` is the offset just after it. */
export type Line = { text: string; end: number } | { tooLong: number; end: number };

const NEWLINES: Record<Encoding, Buffer> = {
  'utf-8': Buffer.from([0x0a]),
  'utf-16le': Buffer.from([0x0a, 0x00]),
  'utf-16be': Buffer.from([0x00, 0x0a]),
};

const NO_BYTES = Buffer.alloc(0);

function encodingByMark(start: Buffer): Encoding {
  const mark = start.readUInt16BE(0);
  if (mark === 0xfffe) return 'utf-16le';
  return mark === 0xfeff ? 'utf-16be' : 'utf-8';
}

/** Splits bytes into lines at LF only, because Unicode's other line separators are legal inside JSON strings. */
export class LineSplitter {
  private chunks: Buffer[] = [];
  private lineBytes = 0;
  /** A leftover byte, which is half of a byte order mark or of a UTF-16 unit. */
  private oddByte: Buffer = NO_BYTES;

  constructor(
    private offset = 0,
    public encoding?: Encoding,
    private readonly maxLineBytes = MAX_LINE_BYTES,
  ) {}

  *push(chunk: Buffer): Generator<Line> {
    const bytes = this.wholeUnits(chunk);
    const newline = NEWLINES[this.encoding ?? 'utf-8'];
    const sought = newline.length === 1 ? 0x0a : newline;
    let start = 0;
    for (let at = bytes.indexOf(sought); at !== -1; at = bytes.indexOf(sought, at + 1)) {
      if (at % newline.length !== 0) continue;
      this.hold(bytes.subarray(start, at));
      yield this.take(newline.length);
      start = at + newline.length;
    }
    // The rest is copied, because callers reuse their read buffer.
    if (start < bytes.length) this.hold(Buffer.from(bytes.subarray(start)));
  }

  /** The text after the last newline, without consuming it. */
  peek(): string {
    const [only] = this.chunks;
    const bytes = only && this.chunks.length === 1 ? only : Buffer.concat(this.chunks);
    return this.encoding === 'utf-8' ? bytes.toString() : new TextDecoder(this.encoding).decode(bytes);
  }

  /** Ends the unfinished line, if there is one. */
  *flush(): Generator<Line> {
    if (this.lineBytes > 0) yield this.take(0);
  }

  private wholeUnits(chunk: Buffer): Buffer {
    const bytes = this.oddByte.length > 0 ? Buffer.concat([this.oddByte, chunk]) : chunk;
    if (bytes.length >= 2) this.encoding ??= encodingByMark(bytes);
    const usable = this.encoding === 'utf-8' ? bytes.length : bytes.length - (bytes.length % 2);
    this.oddByte = Buffer.from(bytes.subarray(usable));
    return bytes.subarray(0, usable);
  }

  private hold(chunk: Buffer): void {
    this.lineBytes += chunk.length;
    if (this.lineBytes > this.maxLineBytes) this.chunks = [];
    else this.chunks.push(chunk);
  }

  private take(newlineBytes: number): Line {
    const end = this.offset + this.lineBytes + newlineBytes;
    const line = this.lineBytes > this.maxLineBytes ? { tooLong: this.lineBytes, end } : { text: this.peek(), end };
    this.offset = end;
    this.chunks = [];
    this.lineBytes = 0;
    return line;
  }
}
