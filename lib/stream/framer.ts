import { MAX_LINE_BYTES } from './lines';
import { ObjectScanner } from './objects';
import { isMessage, type Message, parseJson, sessionIdOf } from './raw';
import { unwrap } from './wrappers';

const PUNCTUATION_ONLY = /^[\s[\],]*$/;
const OPENS_AS_JSON = /^[\s[,]*\{/;
const OPENS_OBJECT_WITH_KEY = /\{\s*"/;

function messagesIn(json: string): Message[] | undefined {
  const value = parseJson(json);
  return value === undefined ? undefined : [value].flat().filter(isMessage);
}

const namesSession = (message: Message): boolean => sessionIdOf(message) !== undefined;

/** Turns lines into the CLI's messages: one a line, behind a prefix, in an array, or pretty-printed. */
export class Framer {
  private readonly scanner = new ObjectScanner();
  private parts = '';

  constructor(public skipped = 0) {}

  /** It is true in the middle of a message, where reading could not resume from a saved offset. */
  get isHolding(): boolean {
    return this.scanner.isOpen || this.parts !== '';
  }

  push(line: string): Message[] {
    const { text, partial, isStderr } = unwrap(line);
    // A line of stderr can fall between two parts of a line of stdout.
    if (isStderr) return this.counted(this.afterNoise(text));
    const whole = this.parts + text;
    this.parts = partial && whole.length <= MAX_LINE_BYTES ? whole : '';
    if (this.parts) return [];
    return this.scanner.isOpen ? this.continueObject(whole) : this.readLine(whole);
  }

  end(): void {
    if (this.isHolding) this.skipped += Math.max(1, this.scanner.heldLines);
    this.scanner.reset();
    this.parts = '';
  }

  private readLine(line: string): Message[] {
    if (PUNCTUATION_ONLY.test(line)) return [];
    if (OPENS_AS_JSON.test(line)) {
      const whole = messagesIn(line);
      return whole ? this.counted(whole) : this.scan(line);
    }
    return this.counted(this.afterNoise(line));
  }

  /** The rest of a damaged line can hold a content block, which has a `type` too but never a session. */
  private afterNoise(line: string): Message[] {
    const start = line.search(OPENS_OBJECT_WITH_KEY);
    if (start === -1) return [];
    const { objects } = new ObjectScanner().scan(line.slice(start));
    return objects.flatMap((json) => messagesIn(json) ?? []).filter(namesSession);
  }

  /** A whole message on one line means that the open object was a cut line, not a pretty-printed one. */
  private continueObject(line: string): Message[] {
    const whole = /"session_?[iI]d"/.test(line) ? this.afterNoise(line) : [];
    if (whole.length === 0 && this.scanner.heldLength <= MAX_LINE_BYTES) return this.scan(line);
    this.end();
    return whole;
  }

  private scan(line: string): Message[] {
    const { heldLines } = this.scanner;
    const { objects, cut } = this.scanner.scan(line);
    if (cut) this.skipped += objects.length === 0 ? heldLines + 1 : 1;
    return objects.flatMap((json, index) => this.counted(messagesIn(json) ?? [], index === 0 ? heldLines + 1 : 1));
  }

  private counted(messages: Message[], lines = 1): Message[] {
    if (messages.length === 0) this.skipped += lines;
    return messages;
  }
}
