import { storable } from '@/lib/wire/text';
import { MAX_CHUNK_LENGTH, type TextChunk } from '@/lib/wire/typing';
import { responseOpenedBy } from './messages/partial';
import { fields, type Message, sessionIdOf } from './raw';
import { MAX_TEXT_LENGTH, scrubText } from './scrub';

interface Draft extends Omit<TextChunk, 'offset'> {
  isWhole: boolean;
}

const KINDS = new Map<unknown, TextChunk['kind']>([
  ['text', 'answer'],
  ['thinking', 'thinking'],
]);

/**
 * Holds back the unfinished word, because half a secret cannot be recognised. A user's own pattern may span words, so
 * then the whole line is held back.
 */
function finishedPart(text: string, hasOwnPatterns: boolean): string {
  if (hasOwnPatterns) return text.slice(0, text.lastIndexOf('\n') + 1);
  let end = text.length;
  while (end > 0 && text.charCodeAt(end - 1) > 32 && text.charCodeAt(end - 1) < 127) end--;
  return text.slice(0, end);
}

/** Gathers the main conversation's partial messages into the text that is being written. */
export class PartialTextBuffer {
  private response?: { messageId: string; blocks: TextChunk['kind'][] };
  private draft?: Draft;
  private readonly changed = new Set<Draft>();

  constructor(private readonly patterns: RegExp[]) {}

  /** Returns true if there is something new to show. */
  read(message: Message): boolean {
    if (message.type !== 'stream_event' || message.parent_tool_use_id) return false;
    const event = fields(message.event);
    const opened = responseOpenedBy(message);
    if (opened) {
      this.response = { messageId: opened.messageId, blocks: [] };
      this.changed.clear();
    }
    if (event.type === 'content_block_start')
      this.open(sessionIdOf(message), KINDS.get(fields(event.content_block).type));
    if (!this.draft) return false;

    const { text, thinking } = fields(event.delta);
    const added = text ?? thinking;
    if (event.type === 'content_block_stop') this.draft.isWhole = true;
    else if (typeof added === 'string' && this.draft.text.length < MAX_TEXT_LENGTH) this.draft.text += added;
    else return false;
    this.changed.add(this.draft);
    return true;
  }

  /** Returns the redacted text that has changed since the last call. */
  take(): TextChunk[] {
    const drafts = [...this.changed];
    this.changed.clear();
    return drafts.flatMap(({ isWhole, text, ...draft }) => {
      const isComplete = isWhole && text.length < MAX_TEXT_LENGTH;
      const safe = storable(scrubText(isComplete ? text : finishedPart(text, this.patterns.length > 0), this.patterns));
      let offset = Math.max(0, safe.length - MAX_CHUNK_LENGTH);
      // The cut must not fall between the two halves of a surrogate pair.
      if (!safe.slice(offset).isWellFormed()) offset++;
      return safe ? { ...draft, offset, text: safe.slice(offset) } : [];
    });
  }

  private open(sessionId: string | undefined, kind: TextChunk['kind'] | undefined): void {
    const { response } = this;
    this.draft = undefined;
    if (!response || !sessionId || !kind) return;
    const ordinal = response.blocks.filter((earlier) => earlier === kind).length;
    response.blocks.push(kind);
    this.draft = { sessionId, messageId: response.messageId, kind, ordinal, text: '', isWhole: false };
  }
}
