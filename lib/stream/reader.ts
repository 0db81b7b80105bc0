import type { WireEvent } from '@/lib/wire/event';
import { Decoder, type DecoderOptions, type DecoderState } from './decoder';
import { Framer } from './framer';
import { type Encoding, type Line, LineSplitter } from './lines';
import type { Translation } from './messages/translation';
import { type Message, parseJson, sessionIdOf } from './raw';

/** A place between two messages, from which reading can go on as if it had never stopped. */
export interface Checkpoint {
  offset: number;
  encoding?: Encoding;
  skippedLines: number;
  decoder: DecoderState;
}

/** Turns the bytes of a stream or a transcript into events. However the bytes are chunked, the events are the same. */
export class StreamReader {
  private readonly lines: LineSplitter;
  private readonly framer: Framer;
  private readonly decoder: Decoder;
  checkpoint: Checkpoint;
  /** It is true once any message has named a session, even a message that gave no event. */
  sawSession = false;
  /** Sees each message as the CLI wrote it. */
  onMessage?: (message: Message) => void;

  constructor(options: DecoderOptions & { maxLineBytes?: number }, from?: Checkpoint) {
    this.lines = new LineSplitter(from?.offset, from?.encoding, options.maxLineBytes);
    this.framer = new Framer(from?.skippedLines);
    this.decoder = new Decoder(options, from?.decoder);
    this.checkpoint = from ?? this.checkpointAt(0);
  }

  get skippedLines(): number {
    return this.framer.skipped;
  }

  push(chunk: Buffer, readAt: number): WireEvent[] {
    return this.read(this.lines.push(chunk), readAt);
  }

  /**
   * Call this at the end of a file that may grow. It reads a last line with no newline only if that is complete JSON.
   */
  pause(readAt: number): WireEvent[] {
    const rest = this.lines.peek().trim();
    return /[}\]]/.test(rest.slice(-1)) && parseJson(rest) !== undefined ? this.read(this.lines.flush(), readAt) : [];
  }

  /** Ends the last line, whole or not. */
  finishInput(readAt: number): WireEvent[] {
    const events = this.read(this.lines.flush(), readAt);
    this.framer.end();
    return events;
  }

  insert(translation: Translation, key: string, readAt: number): WireEvent[] {
    return this.decoder.insert(translation, key, readAt);
  }

  /** Events that still wait for their session. */
  get held(): DecoderState['held'] {
    return this.decoder.state.held;
  }

  end(readAt: number, fallbackSessionId?: string): WireEvent[] {
    return [...this.finishInput(readAt), ...this.decoder.end(fallbackSessionId)];
  }

  private read(lines: Iterable<Line>, readAt: number): WireEvent[] {
    const events: WireEvent[] = [];
    for (const line of lines) {
      if ('tooLong' in line) {
        this.framer.skipped++;
        events.push(...this.decoder.insert({ meta: { kind: 'gap', bytes: line.tooLong } }, undefined, readAt));
      } else {
        for (const message of this.framer.push(line.text)) {
          this.sawSession ||= sessionIdOf(message) !== undefined;
          events.push(...this.decode(message, readAt));
        }
      }
      if (!this.framer.isHolding) this.checkpoint = this.checkpointAt(line.end);
    }
    return events;
  }

  /**
   * A message that throws, as when a user's pattern overflows the stack, is skipped so that the others are still read.
   */
  private decode(message: Message, readAt: number): WireEvent[] {
    try {
      this.onMessage?.(message);
      return this.decoder.decode(message, readAt);
    } catch {
      this.framer.skipped++;
      return [];
    }
  }

  private checkpointAt(offset: number): Checkpoint {
    return {
      offset,
      encoding: this.lines.encoding,
      skippedLines: this.framer.skipped,
      decoder: { ...this.decoder.state },
    };
  }
}
