import type { LoopContext } from './context';
import { Dispatcher } from './dispatcher';
import { maintenanceSteps } from './maintenance';
import { reviewSteps } from './review';
import { LoopRunner, type Step } from './runner';

/** Starts every background loop, with those that only the command line can supply. Returns a function that stops them. */
export function startLoops(
  context: LoopContext,
  supplied: Record<'database_upkeep' | 'digests' | 'schema' | 'sizes', Step>,
): () => Promise<void> {
  const [runner, dispatcher] = [new LoopRunner(context), new Dispatcher(context)];
  runner.startInOrder(reviewSteps(context, dispatcher));
  runner.startEach({
    ...maintenanceSteps(context),
    ...supplied,
    database_check: () => context.availability.check(),
    records: () => runner.storeRecords(),
  });
  return async () => {
    await runner.stop();
    await dispatcher.stop();
  };
}
