import { fields, parseJson, text } from '@/lib/stream/raw';
import { BUDGET_CHECK_PATH } from '@/lib/wire/budget';
import type { Post } from '../delivery/post';

/** This is the longest that a server which hangs can delay the start of a command. */
const TIMEOUT_MS = 1500;

export interface BudgetCheck {
  /** Waits for why the project's hard budget allows no run. If the server gives no clear answer, the run may start. */
  refusal(): Promise<string | undefined>;
}

export function startBudgetCheck(post: Post, project: string | undefined): BudgetCheck {
  const timeout = new AbortController();
  const replying = post(BUDGET_CHECK_PATH, { project }, timeout.signal).catch(() => undefined);
  return {
    async refusal() {
      // Only the wait is timed, or on a busy host the agent's own start-up would use up the server's time.
      const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
      const reply = await replying;
      clearTimeout(timer);
      return reply?.status === 200 ? text(fields(parseJson(reply.text)).refusal) : undefined;
    },
  };
}
