import { deleteExpiredAccess } from '@/lib/access/cleanup';
import { reviewProjects } from '@/lib/alerts/conditions/of-projects';
import { clearExpiredTexts } from '@/lib/control/texts';
import { shrinkIndexes } from '@/lib/events/store';
import { reviewDueJobs } from '@/lib/jobs/store/review';
import { expireStep } from '@/lib/retention/expire';
import { compactStep } from '../compact';
import { dropEventsStep } from '../drop-events';
import { rederiveStep, refoldStep } from '../rederive';
import { repriceStep } from '../reprice';
import { retryStep } from '../set-aside/retry';
import type { LoopName } from './catalog';
import { type LoopContext, serverTimeOf } from './context';
import type { Progress, Step } from './runner';

/** The slow background work. It is apart from the review so that it delays no alert. */
export function maintenanceSteps(context: LoopContext): Partial<Record<LoopName, Step>> {
  const { db, bus, now } = context;
  const announce = async (sessionIds: string[], hasMore = sessionIds.length > 0): Promise<Progress> => {
    await bus.publish(sessionIds);
    return hasMore ? 'more' : undefined;
  };
  return {
    async jobs() {
      if (await reviewDueJobs(db, serverTimeOf(context))) await bus.publishOther();
      return undefined;
    },
    budgets: () => reviewProjects(db, now()),
    reprice: async () => announce(await repriceStep(db, now())),
    rederive: async () => announce(await rederiveStep(db, serverTimeOf(context))),
    refold: async () => announce(await refoldStep(db, serverTimeOf(context))),
    async compaction() {
      if (await compactStep(db, now())) return 'more';
      await shrinkIndexes(db);
      return undefined;
    },
    set_aside: async () => announce(await retryStep(db, now())),
    async retention() {
      const { rows, sessionIds } = await expireStep(db, now());
      return rows > 0 ? announce(sessionIds, true) : announce(await dropEventsStep(db, now()));
    },
    commands: () => clearExpiredTexts(db, now()),
    sign_ins: () => deleteExpiredAccess(db, now()),
  };
}
