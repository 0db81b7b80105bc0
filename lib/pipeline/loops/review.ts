import { momentOf, type Runtime } from '@/lib/server/runtime';
import { reviewDueSessions } from '../evaluate';
import { reviewAlerts } from '../review-alerts';
import { Courier } from './dispatcher';
import { repeat } from './repeat';

const INTERVAL_MS = 1000;

/** A gap this long means that the machine slept or the database was away, and agents could not be heard. */
const DEAF_AFTER_MS = 30_000;

/** The heartbeat goes out last, so it stops when any step before it fails. */
async function review(runtime: Runtime, courier: Courier): Promise<void> {
  const { db, bus } = runtime;
  const moment = momentOf(runtime);
  await bus.publish(await reviewDueSessions(db, moment));
  if (await reviewAlerts(db, moment)) await bus.publishOther();
  await courier.setOut();
}

/** Applies deadlines and alert rules, and sends what follows from them, until `signal` aborts. */
export async function reviewLoop(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const courier = new Courier(runtime);
  let lastReviewAt = runtime.now();
  await repeat('Checking deadlines and alerts', INTERVAL_MS, { signal, log: runtime.log }, async () => {
    if (runtime.now() - lastReviewAt > DEAF_AFTER_MS) runtime.listeningSince = runtime.now();
    await review(runtime, courier);
    lastReviewAt = runtime.now();
    runtime.metrics.noteReview(lastReviewAt);
  });
  await courier.stop();
}
