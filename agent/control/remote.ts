import { createHash, randomBytes } from 'node:crypto';
import { fields, list, parseJson } from '@/lib/stream/raw';
import { CONTROL_PATH, type Command } from '@/lib/wire/control';
import { delayAfter, pause } from '../delivery/backoff';
import type { Post } from '../delivery/post';

const MOST_FAILURES_COUNTED = 5;
const SHORTEST_POLL_MS = 250;

/** Fetches one run's commands. The server knows only the hash of the secret by which this process alone can. */
export class Remote {
  private readonly secret = randomBytes(32).toString('base64url');
  private readonly seen = new Set<unknown>();
  readonly hash = createHash('sha256').update(this.secret).digest('hex');

  constructor(private readonly post: Post) {}

  /** `obey` gets each command once, as the server sent it: checking it is the caller's job. */
  async listen(
    sourceId: string,
    obey: (command: Partial<Command>, ageMs: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      const reply = await this.post(CONTROL_PATH, { sourceId, secret: this.secret }, signal).catch(() => undefined);
      const answer = fields(parseJson(reply?.text ?? ''));
      failures = reply?.status === 200 ? 0 : Math.min(failures + 1, MOST_FAILURES_COUNTED);
      for (const command of list(answer.commands).map(fields)) {
        if (this.seen.has(command.id) || signal.aborted) continue;
        this.seen.add(command.id);
        obey(command, reply ? reply.tookMs - Number(answer.heldMs) : 0);
      }
      await pause(failures > 0 ? delayAfter(failures, undefined) : SHORTEST_POLL_MS, signal);
    }
  }
}
