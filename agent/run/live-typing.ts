import { PartialTextBuffer } from '@/lib/stream/partial-text';
import { fields, type Message, parseJson } from '@/lib/stream/raw';
import { TYPING_PATH } from '@/lib/wire/typing';
import type { Post } from '../delivery/post';

const WATCHED_GAP_MS = 120;

/** While nobody has the session open, it only asks now and then whether somebody has. */
const UNWATCHED_GAP_MS = 2000;
const FAILED_GAP_MS = 30_000;
const ANSWER_WITHIN_MS = 5000;

/** Sends text as it is typed. None of it is spooled or sent again: the final message follows the usual way. */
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
    this.sendAfter(WATCHED_GAP_MS);
  }

  private sendAfter(gapMs: number): void {
    setTimeout(() => void this.send().catch(() => this.sendAfter(FAILED_GAP_MS)), gapMs).unref();
  }

  private async send(): Promise<void> {
    const pieces = this.partialText.take().slice(-4);
    this.isBusy = pieces.length > 0;
    if (!this.isBusy) return;
    const { status, text } = await this.post(TYPING_PATH, { pieces }, AbortSignal.timeout(ANSWER_WITHIN_MS));
    const isWatched = fields(parseJson(text)).watched === true;
    this.sendAfter(status !== 200 ? FAILED_GAP_MS : isWatched ? WATCHED_GAP_MS : UNWATCHED_GAP_MS);
  }
}
