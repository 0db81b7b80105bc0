import { isClear } from '@/lib/stream/input';
import { translate } from '@/lib/stream/messages/translate';
import { type Message, sessionIdOf } from '@/lib/stream/raw';

interface Topic {
  /** The `/clear` that begins the topic is answered by this result at the latest, counting from 1. */
  turn: number;
  records: (() => void)[];
}

/**
 * Decides when each prompt that was written to the CLI is recorded. The CLI reads a `/clear` only when its turn is over,
 * and the prompts after it belong to a session that has no id until then.
 */
export class TopicQueue {
  private readonly topics: Topic[] = [];
  /** These belong to the session that has just begun. They are recorded after the result of its `/clear`. */
  private readonly due: (() => void)[] = [];
  private prompts = 0;
  private results = 0;
  private sessionId?: string;
  private turn = { hasMoved: false, hasReply: false };

  /** Returns true if a prompt that is written now is for a later session. */
  get isWaiting(): boolean {
    return this.topics.length > 0;
  }

  /** Takes each prompt as it is written, and calls `record` once the session that it belongs to is the current one. */
  add(text: string | undefined, record?: () => void): void {
    if (record) (this.topics.at(-1)?.records ?? this.due).push(record);
    this.recordDue();
    this.prompts++;
    if (isClear(text)) this.topics.push({ turn: this.prompts, records: [] });
  }

  /** Takes each message of the command's output, before it is recorded. */
  read(message: Message): void {
    this.recordDue();
    const meta = translate(message)?.meta;
    if (meta?.kind === 'assistant' && !meta.synthetic) this.turn.hasReply = true;
    if (meta?.kind === 'result') this.endTurn();
    if (meta?.kind !== 'init') return;
    const previous = this.sessionId;
    this.sessionId = sessionIdOf(message);
    this.turn.hasMoved ||= previous !== undefined && previous !== this.sessionId;
  }

  /** Records what the command never came to read, so that its text is not lost. */
  flush(): void {
    this.due.push(...this.topics.splice(0).flatMap(({ records }) => records));
    this.recordDue();
  }

  private endTurn(): void {
    const { hasMoved, hasReply } = this.turn;
    this.turn = { hasMoved: false, hasReply: false };
    this.results = Math.min(this.results + 1, this.prompts);
    const [next] = this.topics;
    // CLI 2.0 keeps its session id, as does a `/clear` that is refused. Such a turn is known by its place in the order.
    if (!next || !(hasMoved || (!hasReply && this.results >= next.turn))) return;
    this.results = next.turn;
    this.due.push(...next.records);
    this.topics.shift();
  }

  private recordDue(): void {
    for (const record of this.due.splice(0)) record();
  }
}
