import { eq, sql } from 'drizzle-orm';
import { either, greatest, insertRows, isAnyOf, type Merge, preferIncoming } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { sources } from '@/db/schema/hosts';
import { byText, groupBy } from '@/lib/base/collections';
import { endsWithProcess } from '@/lib/events/capabilities';
import { OFFLINE_AFTER_MS } from './presence';

export type SourceRow = Omit<typeof sources.$inferSelect, 'shedEvents'>;

const ofLatestPosition: Merge = (stored, incoming) =>
  `case when excluded.last_position > sources.last_position then ${incoming} else ${stored} end`;

export interface SourceChanges {
  /** The sources whose sessions need their status derived again, even without a new event. */
  needingReview: string[];
  /** The live processes that have reported a session id. */
  named: string[];
  /** Those of `named` that reported their first session id in this batch, and so may have a placeholder session. */
  newlyNamed: string[];
  /** The sources that this batch reports for the first time, or as ended. */
  begunOrEnded: string[];
}

export const loadSources = preparedForIds((db, ids) => db.select().from(sources).where(isAnyOf(sources.id, ids)));

const lockSources = preparedForIds((db, ids) =>
  db.select().from(sources).where(isAnyOf(sources.id, ids)).orderBy(sources.id).for('no key update'),
);

/** The stored row is the same in whichever order two reports arrive. */
export async function storeSources(tx: Db, reports: SourceRow[]): Promise<SourceChanges> {
  if (reports.length === 0) return { needingReview: [], named: [], newlyNamed: [], begunOrEnded: [] };
  const rows = reports.toSorted((a, b) => byText(a.id, b.id));
  const found = await lockSources(
    tx,
    rows.map(({ id }) => id),
  );
  const before = new Map(found.map((source) => [source.id, source]));
  // A source keeps the person that it was first sent with, or enrolling a machine would move what it spent before.
  await insertRows(tx, sources, rows, {
    on: ['id'],
    merge: {
      history: (stored, incoming) => `${stored} and ${incoming}`,
      pid: preferIncoming,
      ciUrl: preferIncoming,
      exitCode: preferIncoming,
      exitSignal: preferIncoming,
      stoppedBy: preferIncoming,
      heardAt: greatest,
      currentAt: greatest,
      ended: either,
      skippedLines: greatest,
      droppedEvents: greatest,
      lastSessionId: ofLatestPosition,
      lastPosition: greatest,
    },
  });

  const needsReview = (row: SourceRow): boolean => {
    const old = before.get(row.id);
    if (!old) return false;
    const hasSwitchedSession = row.lastSessionId !== null && row.lastSessionId !== old.lastSessionId && row.takesInput;
    return (row.ended && !old.ended) || hasSwitchedSession || row.heardAt - old.heardAt >= OFFLINE_AFTER_MS;
  };
  const named = rows
    .filter((row) => endsWithProcess(row) && (row.lastSessionId ?? before.get(row.id)?.lastSessionId))
    .map(({ id }) => id);
  return {
    needingReview: rows.filter(needsReview).map(({ id }) => id),
    named,
    newlyNamed: named.filter((id) => !before.get(id)?.lastSessionId),
    begunOrEnded: rows.flatMap(({ id, ended }) => (ended || !before.has(id) ? id : [])),
  };
}

/** `sourceIds` has a source's id once for each new event that arrived without its content. */
export async function countShedEvents(tx: Db, sourceIds: string[]): Promise<void> {
  for (const [id, { length }] of groupBy(sourceIds, (id) => id)) {
    await tx
      .update(sources)
      .set({ shedEvents: sql`${sources.shedEvents} + ${length}` })
      .where(eq(sources.id, id));
  }
}
