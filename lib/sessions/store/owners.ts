// Records whose a session is. An owner is never replaced, or anyone could take a session by adding an event to it.
import { and, eq, inArray, isNull, not, or } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { groupBy } from '@/lib/base/collections';
import { AppError } from '@/lib/base/errors';
import type { Claim } from '../ownership';

const IS_INTERACTIVE = not(sessions.unattended);

/** Call this after the sessions' rows have been brought up to date. */
export async function claimSessions(tx: Db, claims: Claim[]): Promise<void> {
  const isAmong = (some: Claim[]): ReturnType<typeof isAnyOf> =>
    isAnyOf(
      sessions.id,
      some.map(({ sessionId }) => sessionId),
    );
  for (const [ownerId, own] of groupBy(claims, ({ personId }) => personId)) {
    const holds = or(IS_INTERACTIVE, isAmong(own.filter(({ isCertain }) => isCertain)));
    await tx
      .update(sessions)
      .set({ ownerId })
      .where(and(isAmong(own), isNull(sessions.ownerId), holds));
  }
}

/** Gives a person all that a host has sent and that is nobody's yet. */
export async function claimHistoryOf(tx: Db, hostId: string, personId: string): Promise<void> {
  const isOfHost = eq(sources.hostId, hostId);
  await tx
    .update(sources)
    .set({ personId })
    .where(and(isOfHost, isNull(sources.personId)));
  const own = tx
    .select({ id: sources.id })
    .from(sources)
    .where(and(isOfHost, eq(sources.personId, personId)));
  await tx
    .update(sessions)
    .set({ ownerId: personId })
    .where(and(inArray(sessions.sourceId, own), isNull(sessions.ownerId), IS_INTERACTIVE));
}

export async function setSharing(
  db: Db,
  id: string,
  ownerId: string,
  sharing: (typeof sessions.$inferSelect)['sharing'],
): Promise<void> {
  const changed = await db
    .update(sessions)
    .set({ sharing })
    .where(and(eq(sessions.id, id), eq(sessions.ownerId, ownerId)))
    .returning({ id: sessions.id });
  // The answer is the same for another person's session and for none, so that it reveals nothing of other projects.
  if (changed.length === 0) throw new AppError('not_found', 'You own no session with this id.');
}
