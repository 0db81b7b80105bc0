// The one gate that content passes before it is spooled or sent.
import { createHmac } from 'node:crypto';
import type { Content, WireEvent } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';
import { storable, storableName } from '@/lib/wire/text';
import type { Translation } from './messages/translation';
import { isFields } from './raw';
import { redact, redactField } from './redact';

export type ContentMode = 'full' | 'none';

export interface Privacy {
  /** Unset, streams keep their content and transcripts, being people's own conversations, do not. */
  content?: ContentMode;
  patterns: RegExp[];
  /** Known only to the host, so that the hash of a short command cannot be guessed. */
  hashKey: string;
}

export const MAX_TEXT_LENGTH = 32_000;
const MAX_EVENT_LENGTH = 256_000;
const MIN_TEXT_LENGTH = 200;
const MAX_DEPTH = 32;
const INLINE_FILE = /data:([\w.+-]{1,40}\/[\w.+-]{1,80});base64,[A-Za-z0-9+/=]{200,}/g;

/** Keeps the end too, where a command's error usually is. */
function cut(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const tail = Math.floor(limit / 4);
  return `${text.slice(0, limit - tail)}\n[… ${text.length - limit} characters cut …]\n${text.slice(-tail)}`;
}

/** Redacts and cuts one event's content, within a budget that all of its strings share. */
class Scrubber {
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

  /** Redaction comes first: half a secret would no longer be recognised. */
  private text(raw: string, key = ''): string {
    const redacted = redactField(key, raw.replace(INLINE_FILE, '[file: $1]'), this.patterns);
    const kept = storable(cut(redacted, Math.max(MIN_TEXT_LENGTH, Math.min(MAX_TEXT_LENGTH, this.budget))));
    this.budget -= kept.length;
    return kept;
  }

  private json(value: unknown, key: string, depth: number): unknown {
    this.budget -= key.length + 8;
    if (typeof value === 'string') return this.text(value, key);
    if (!Array.isArray(value) && !isFields(value)) return value;
    const kept: [string, unknown][] = [];
    for (const [name, item] of Object.entries(value)) {
      const isPastLimit = this.budget <= 0 || depth === MAX_DEPTH;
      kept.push([
        storableName(redact(name, this.patterns)),
        isPastLimit ? '[… cut …]' : this.json(item, name, depth + 1),
      ]);
      if (isPastLimit) break;
    }
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }
}

function hashOf(input: unknown, key: string): string | undefined {
  try {
    return createHmac('sha256', key).update(JSON.stringify(input)).digest('base64url').slice(0, 16);
  } catch {
    // Nested too deeply to serialise.
    return undefined;
  }
}

function withInputHashes({ meta, content }: Translation, key: string): Meta {
  if (meta.kind !== 'assistant' || meta.calls.length === 0) return meta;
  const calls = meta.calls.map((call, index) => ({ ...call, inputHash: hashOf(content?.inputs?.[index]?.input, key) }));
  return { ...meta, calls };
}

export function protect(
  translation: Translation,
  origin: WireEvent['origin'],
  privacy: Privacy,
): Pick<WireEvent, 'meta' | 'content' | 'withheld'> {
  const meta = withInputHashes(translation, privacy.hashKey);
  const { content } = translation;
  if (!content || Object.values(content).every((value) => value === undefined)) return { meta };
  const mode = privacy.content ?? (origin === 'stream' ? 'full' : 'none');
  return mode === 'none'
    ? { meta, withheld: 'setting' }
    : { meta, content: new Scrubber(privacy.patterns).content(content) };
}
