import { setTimeout as sleep } from 'node:timers/promises';
import { deleteExpiredAccess } from '@/lib/access/cleanup';
import { reviewProjects } from '@/lib/alerts/conditions/of-projects';
import { HOUR, MINUTE, SECOND } from '@/lib/base/time';
import { clearExpiredTexts } from '@/lib/control/delivery';
import { repriceStep } from '@/lib/costs/store/reprice';
import { expireStep } from '@/lib/retention/expire';
import { rederiveStep } from '../rederive';
import type { LoopContext } from './context';
import { repeat } from './repeat';

const BETWEEN_STEPS_MS = 20;

/** Runs the slow background work until `signal` aborts. It is separate from the review so that it delays no alert. */
export async function maintenanceLoop(context: LoopContext, signal: AbortSignal): Promise<void> {
  const { db, bus, now, log } = context;
  const reprice = async (): Promise<void> => {
    for (let ids = await repriceStep(db); ids.length > 0; ids = signal.aborted ? [] : await repriceStep(db))
      await bus.publish(ids);
  };
  const rederive = async (): Promise<void> => {
    while (!signal.aborted) {
      const ids = await rederiveStep(db, { now: now(), listeningSince: context.listeningSince });
      if (ids.length === 0) return;
      await bus.publish(ids);
      await sleep(BETWEEN_STEPS_MS);
    }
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
    repeat('Repricing sessions', SECOND, loop, reprice),
    repeat('Updating old sessions', MINUTE, loop, rederive),
    repeat('Dropping old content', MINUTE, loop, expire),
    repeat('Clearing commands', MINUTE, loop, () => clearExpiredTexts(db, now())),
    repeat('Clearing old sign-ins', HOUR, loop, () => deleteExpiredAccess(db, now())),
    repeat('Checking budgets', 15 * SECOND, loop, () => reviewProjects(db, now())),
  ]);
}
