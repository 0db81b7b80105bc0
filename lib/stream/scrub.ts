import type { Content } from '@/lib/wire/event';
import { storable, storableName } from '@/lib/wire/text';
import { isFields } from './raw';
import { namesSecret, REDACTED, redact } from './redact';
import { withoutEscapes } from './wrappers';

export const MAX_TEXT_LENGTH = 32_000;
const MAX_EVENT_LENGTH = 256_000;
const MIN_TEXT_LENGTH = 200;
const MAX_DEPTH = 32;

/** Redaction sees this much beyond each cut, since half a secret would not be recognised. */
const MARGIN = 24_000;
const INLINE_FILE = /data:([\w.+-]{1,40}\/[\w.+-]{1,80});base64,[A-Za-z0-9+/=]{200}[A-Za-z0-9+/=]*/g;

/** Colour codes are removed first, because they can stand in front of a secret or inside it. */
export const scrubText = (text: string, patterns: RegExp[]): string => redact(withoutEscapes(text), patterns);

/** The end of a long text is kept too, because that is usually where a command's error is. */
function scrubAndCut(text: string, limit: number, patterns: RegExp[]): string {
  const tailLength = Math.floor(limit / 4);
  const joined = (head: string, tail: string, length: number): string =>
    `${head.slice(0, limit - tailLength)}\n[… ${length - limit} characters cut …]\n${tail.slice(-tailLength)}`;

  if (text.length <= limit + 2 * MARGIN) {
    const safe = scrubText(text, patterns);
    return safe.length <= limit ? safe : joined(safe, safe, safe.length);
  }
  // Redaction can shorten a part so much that a half secret at its cut edge would show, so that edge is dropped.
  const head = scrubText(text.slice(0, limit - tailLength + MARGIN), patterns).slice(0, -MIN_TEXT_LENGTH);
  const tail = scrubText(text.slice(-tailLength - MARGIN), patterns).slice(MIN_TEXT_LENGTH);
  return joined(head, tail, text.length);
}

/** Redacts and cuts one event's content, within a budget that all of its strings share. */
export class Scrubber {
  private budget = MAX_EVENT_LENGTH;

  constructor(private readonly patterns: RegExp[]) {}

  content({ text, thinking, cwd, inputs, outputs }: Content): Content {
    return {
      text: text && this.text(text),
      thinking: thinking && this.text(thinking),
      cwd: cwd && this.text(cwd),
      inputs: inputs?.map(({ id, input }) => ({ id, input: this.json(input, '', 0) })),
      outputs: outputs?.map(({ id, text }) => ({ id, text: this.text(text) })),
    };
  }

  private text(raw: string): string {
    const limit = Math.max(MIN_TEXT_LENGTH, Math.min(MAX_TEXT_LENGTH, this.budget));
    const kept = storable(scrubAndCut(raw.replace(INLINE_FILE, '[file: $1]'), limit, this.patterns));
    this.budget -= kept.length;
    return kept;
  }

  private json(value: unknown, field: string, depth: number): unknown {
    this.budget -= field.length + 8;
    if (typeof value === 'string') return value && namesSecret(field) ? REDACTED : this.text(value);
    if (!Array.isArray(value) && !isFields(value)) return value;
    const kept: [string, unknown][] = [];
    for (const [key, item] of Object.entries(value)) {
      const name = storableName(key);
      const isPastLimit = this.budget <= 0 || depth === MAX_DEPTH;
      kept.push([
        redact(name, this.patterns),
        isPastLimit ? '[… cut …]' : this.json(item, namesSecret(field) ? field : name, depth + 1),
      ]);
      if (isPastLimit) break;
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }
}
