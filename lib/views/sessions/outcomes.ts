import { asc } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { sessionPath } from '@/lib/base/paths';
import type { ReadContext } from '@/lib/query/read-context';
import { loadReadableStates } from '@/lib/sessions/store/states';
import type { Outcomes } from '@/lib/wire/outcomes';
import { loadSummaries } from './summary';

const MAX_SESSIONS = 200;

/** The answer goes to an ingest token, and from there to a CI page that may be public, so it holds no content. */
export async function loadOutcomes(db: Db, sourceIds: string[], readContext: ReadContext): Promise<Outcomes> {
  const found = await loadSummaries(
    db,
    {
      where: isAnyOf(sessions.sourceId, sourceIds),
      orderBy: [asc(sessions.startedAt), asc(sessions.id)],
      limit: MAX_SESSIONS,
    },
    { ...readContext, seesContent: false },
  );
  const states = await loadReadableStates(
    db,
    found.map(({ id }) => id),
  );
  // An ingest token must not read other people's sessions, which it could otherwise do by adding an event to one.
  const isOwn = ({ id }: { id: string }): boolean | undefined =>
    states.get(id)?.timelineEnd.cursors.every(({ sourceId }) => sourceIds.includes(sourceId));
  return {
    sessions: found.filter(isOwn).map(({ id, status, reason, doubts, costUsd, listCostUsd, estimated, unpriced }) => ({
      id,
      url: readContext.publicUrl + sessionPath(id),
      status,
      note: reason ?? (doubts.map(({ message }) => message).join('. ') || null),
      costUsd,
      listCostUsd,
      estimated,
      unpriced,
    })),
  };
}
