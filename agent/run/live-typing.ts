import { PartialTextBuffer } from '@/lib/stream/partial-text';
import { fields, type Message, parseJson } from '@/lib/stream/raw';
import { TYPING_PATH } from '@/lib/wire/typing';
import type { Post } from '../delivery/post';

const WATCHED_INTERVAL_MS = 120;

/**
 * While nobody has the session open, text is sent rarely, only to learn from the reply whether somebody has opened it.
 */
const UNWATCHED_INTERVAL_MS = 2000;
const RETRY_INTERVAL_MS = 30_000;
const TIMEOUT_MS = 5000;

/**
 * Sends the model's partial text as it streams. None of it is spooled or retried, because the final message is
 * delivered as an event.
 */
export class LiveTyping {
  private readonly partialText: PartialTextBuffer;
  private isBusy = false;

  constructor(
    private readonly post: Post,
    patterns: RegExp[],
  ) {
    this.partialText = new PartialTextBuffer(patterns);
  }

  read(message: Message): void {
    if (!this.partialText.read(message) || this.isBusy) return;
    this.isBusy = true;
    this.sendAfter(WATCHED_INTERVAL_MS);
  }

  private sendAfter(delayMs: number): void {
    setTimeout(() => void this.send().catch(() => this.sendAfter(RETRY_INTERVAL_MS)), delayMs).unref();
  }

  private async send(): Promise<void> {
    const pieces = this.partialText.take().slice(-4);
    this.isBusy = pieces.length > 0;
    if (!this.isBusy) return;
    const { status, text } = await this.post(TYPING_PATH, { pieces }, AbortSignal.timeout(TIMEOUT_MS));
    const isWatched = fields(parseJson(text)).watched === true;
    this.sendAfter(status !== 200 ? RETRY_INTERVAL_MS : isWatched ? WATCHED_INTERVAL_MS : UNWATCHED_INTERVAL_MS);
  }
}
