import { reviewAlerts } from '../stages/alerts';
import { reviewDueSessions } from '../stages/status';
import type { LoopContext } from './context';
import { Dispatcher } from './dispatcher';
import { repeat } from './repeat';

const INTERVAL_MS = 1000;

/** A gap this long means that the machine slept or the database was away, and agents could not be heard. */
const LONGEST_GAP_MS = 30_000;

/** The stages that depend on time: status, then alerts and the outbox, then sending. A failure also stops the heartbeat. */
async function review(context: LoopContext, dispatcher: Dispatcher): Promise<void> {
  const { db, bus } = context;
  const time = { now: context.now(), listeningSince: context.listeningSince };
  await bus.publish(await reviewDueSessions(db, time));
  if (await reviewAlerts(db, time)) await bus.publishOther();
  await dispatcher.dispatchDue();
}

/** Applies deadlines and alert rules, and sends what follows from them, until `signal` aborts. */
export async function reviewLoop(context: LoopContext, signal: AbortSignal): Promise<void> {
  const dispatcher = new Dispatcher(context);
  let lastReviewAt = context.now();
  await repeat('Checking deadlines and alerts', INTERVAL_MS, { signal, log: context.log }, async () => {
    if (context.now() - lastReviewAt > LONGEST_GAP_MS) context.listeningSince = context.now();
    await review(context, dispatcher);
    lastReviewAt = context.now();
    context.metrics.recordReview(lastReviewAt);
  });
  await dispatcher.stop();
}
