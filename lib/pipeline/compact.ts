// Moves the rows of sessions at rest into chunks. This also converts the databases and backups of earlier releases. Each
// step is a transaction, so a kill loses nothing.
import { and, isNull, lte, not, or, type SQL, sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { isNotSetAsideBy } from '@/db/schema/set-aside';
import { distinctValues } from '@/lib/base/collections';
import { SECOND } from '@/lib/base/time';
import { COMPACTION_STEP, compactSession } from '@/lib/events/store';
import { workOnSessions } from './set-aside/sessions';

/** A transcript or an exit status often follows a run's last result. */
export const AT_REST_AFTER_MS = 20 * SECOND;

const SESSIONS_PER_STEP = 10;

const isDue = (now: number): SQL | undefined =>
  and(
    sql`${sessions.storage} = 'rows'`,
    not(sessions.live),
    isNull(sessions.refoldAt),
    or(isNull(sessions.receivedAt), lte(sessions.receivedAt, now - AT_REST_AFTER_MS)),
    isNotSetAsideBy('compact'),
  );

export const countUncompacted = (db: Db, now: number): Promise<number> => db.$count(sessions, isDue(now));

/** Returns false once there is nothing left to do. Several servers may run it at once. */
export async function compactStep(db: Db, now: number): Promise<boolean> {
  const { id, titleKey, detailKey, sharesMessages } = sessions;
  const { locked } = await workOnSessions(
    db,
    {
      step: 'compact',
      lock: (tx, among) =>
        tx
          .select({ id, titleKey, detailKey, sharesMessages })
          .from(sessions)
          .where(and(isDue(now), among))
          .orderBy(sessions.lastEventAt)
          .limit(SESSIONS_PER_STEP)
          .for('no key update', { skipLocked: true }),
      async apply(tx, rows) {
        const done: string[] = [];
        let allMoved = 0;
        for (const { titleKey, detailKey, ...session } of rows) {
          const { moved, isDone } = await compactSession(tx, {
            ...session,
            listedKeys: distinctValues([titleKey, detailKey]),
          });
          if (isDone) done.push(session.id);
          allMoved += moved;
          if (allMoved >= COMPACTION_STEP) break;
        }
        await tx.update(sessions).set({ storage: 'chunks' }).where(isAnyOf(id, done));
        return [];
      },
    },
    now,
  );
  return locked > 0;
}
