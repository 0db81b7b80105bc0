import { fields, parseJson, text } from '@/lib/stream/raw';
import { BUDGET_CHECK_PATH } from '@/lib/wire/budget';
import type { Post } from '../delivery/post';

/** This is the longest that a server which hangs can delay the start of a command. */
const TIMEOUT_MS = 1500;

/** Returns why the project's hard budget allows no run. If the server gives no clear answer, the run may start. */
export async function budgetRefusal(post: Post, project: string | undefined): Promise<string | undefined> {
  const reply = await post(BUDGET_CHECK_PATH, { project }, AbortSignal.timeout(TIMEOUT_MS)).catch(() => undefined);
  return reply?.status === 200 ? text(fields(parseJson(reply.text)).refusal) : undefined;
}
