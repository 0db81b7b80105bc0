import { createHash, randomBytes } from 'node:crypto';
import { fields, list, parseJson } from '@/lib/stream/raw';
import { CONTROL_PATH } from '@/lib/wire/control';
import type { Command } from '@/lib/wire/control-poll';
import { delayAfter, pause } from '../delivery/backoff';
import type { Post } from '../delivery/post';

const MAX_BACKOFF_STEPS = 5;
const MIN_POLL_INTERVAL_MS = 250;

/**
 * Long-polls the server for one run's commands. Only this process knows the secret that fetches them; the server stores
 * its hash.
 */
export class CommandPoller {
  private readonly secret = randomBytes(32).toString('base64url');
  private readonly seen = new Set<unknown>();
  readonly hash = createHash('sha256').update(this.secret).digest('hex');

  constructor(private readonly post: Post) {}

  /** Calls `onCommand` once for each command, as the server sent it. The caller must validate it. */
  async listen(
    sourceId: string,
    onCommand: (command: Partial<Command>, ageMs: number) => void,
    signal: AbortSignal,
  ): Promise<void> {
    for (let failures = 0; !signal.aborted; ) {
      const reply = await this.post(CONTROL_PATH, { sourceId, secret: this.secret }, signal).catch(() => undefined);
      const answer = fields(parseJson(reply?.text ?? ''));
      failures = reply?.status === 200 ? 0 : Math.min(failures + 1, MAX_BACKOFF_STEPS);
      for (const command of list(answer.commands).map(fields)) {
        if (this.seen.has(command.id) || signal.aborted) continue;
        this.seen.add(command.id);
        onCommand(command, reply ? reply.tookMs - Number(answer.heldMs) : 0);
      }
      await pause(failures > 0 ? delayAfter(failures, undefined) : MIN_POLL_INTERVAL_MS, signal);
    }
  }
}
