import { isCausedByData } from '@/db/failure';
import { setAsideUnreadableConditions } from '../set-aside/conditions';
import { reviewAlerts } from '../stages/alerts';
import { reviewDueSessions } from '../stages/status';
import { type LoopContext, serverTimeOf } from './context';
import type { Dispatcher } from './dispatcher';
import type { Progress, Step } from './runner';

async function alertsStep(context: LoopContext): Promise<Progress> {
  const { db, bus, now } = context;
  const outcome = await reviewAlerts(db, serverTimeOf(context)).catch(async (error: unknown) => {
    if (isCausedByData(error)) await setAsideUnreadableConditions(db, now());
    throw error;
  });
  if (outcome === 'changed') await bus.publishOther();
  // The server that holds the lock may have stalled, so only that server can call the review a success.
  return outcome === 'locked' ? 'skipped' : undefined;
}

/** The stages that depend on time, in order: status, then alerts and the outbox, then sending. */
export function reviewSteps(
  context: LoopContext,
  dispatcher: Dispatcher,
): Record<'deadlines' | 'alerts' | 'delivery', Step> {
  return {
    deadlines: async () => context.bus.publish(await reviewDueSessions(context.db, serverTimeOf(context))),
    alerts: () => alertsStep(context),
    delivery: () => dispatcher.dispatchDue(),
  };
}
