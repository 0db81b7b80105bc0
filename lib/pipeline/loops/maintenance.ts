import { setTimeout as sleep } from 'node:timers/promises';
import { forgetExpiredAccess } from '@/lib/access/cleanup';
import { reviewProjects } from '@/lib/alerts/conditions/projects';
import { HOUR, MINUTE, SECOND } from '@/lib/base/time';
import { forgetExpiredTexts } from '@/lib/control/delivery';
import { rebookStep } from '@/lib/costs/store/reprice';
import { expireStep } from '@/lib/retention/expire';
import type { Runtime } from '@/lib/server/runtime';
import { repeat } from './repeat';

const BETWEEN_STEPS_MS = 20;

/** The slow work, apart from the review so that it holds up no alert. It runs until `signal` aborts. */
export async function upkeepLoop({ db, bus, now, log }: Runtime, signal: AbortSignal): Promise<void> {
  const rebook = async (): Promise<void> => {
    for (let ids = await rebookStep(db); ids.length > 0; ids = signal.aborted ? [] : await rebookStep(db))
      await bus.publish(ids);
  };
  const expire = async (): Promise<void> => {
    while (!signal.aborted) {
      const { rows, sessionIds } = await expireStep(db, now());
      if (rows === 0) return;
      await bus.publish(sessionIds);
      await sleep(BETWEEN_STEPS_MS);
    }
  };
  const loop = { signal, log };
  await Promise.all([
    repeat('Booking sessions again', SECOND, loop, rebook),
    repeat('Dropping old content', MINUTE, loop, expire),
    repeat('Clearing commands', MINUTE, loop, () => forgetExpiredTexts(db, now())),
    repeat('Clearing old sign-ins', HOUR, loop, () => forgetExpiredAccess(db, now())),
    repeat('Checking budgets', 15 * SECOND, loop, () => reviewProjects(db, now())),
  ]);
}
