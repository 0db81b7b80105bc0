import { reviewProjects } from '@/lib/alerts/conditions/projects';
import { forgetExpiredTexts } from '@/lib/control/handover';
import { rebookStep } from '@/lib/costs/store/rebook';
import { MINUTE, SECOND } from '@/lib/time';
import { repeat } from './repeat';
import type { Runtime } from './runtime';

/** The slow work, apart from the review so that it holds up no alert. It runs until `signal` aborts. */
export async function upkeepLoop({ db, bus, now }: Runtime, signal: AbortSignal): Promise<void> {
  const rebook = async (): Promise<void> => {
    for (let ids = await rebookStep(db); ids.length > 0; ids = signal.aborted ? [] : await rebookStep(db))
      await bus.publish(ids);
  };
  await Promise.all([
    repeat('Booking sessions again', SECOND, signal, rebook),
    repeat('Clearing commands', MINUTE, signal, () => forgetExpiredTexts(db, now())),
    repeat('Checking budgets', 15 * SECOND, signal, () => reviewProjects(db, now())),
  ]);
}
