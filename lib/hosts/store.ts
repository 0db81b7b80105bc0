import { eq, sql } from 'drizzle-orm';
import { either, greatest, insertRows, isAnyOf, type Merge, preferIncoming, replace } from '@/db/bulk';
import type { Db } from '@/db/database';
import { hosts, sources } from '@/db/schema/hosts';
import { byText, groupBy, mergeBy } from '@/lib/group';
import { HttpError, notFound } from '@/lib/http/errors';
import { OFFLINE_AFTER_MS } from '@/lib/sessions/status/judge';
import type { HostReport } from '@/lib/wire/batch';

export type SourceRow = Omit<typeof sources.$inferSelect, 'shedEvents'>;

/** A retired host that sends again is back in service. */
export async function storeHosts(tx: Db, reports: HostReport[], now: number): Promise<void> {
  const rows = mergeBy(
    reports,
    ({ id }) => id,
    (_earlier, later) => later,
  )
    .sort((a, b) => byText(a.id, b.id))
    .map(({ backlogBytes = 0, ...host }) => ({ backlogBytes, heardAt: now, retiredAt: null, ...host }));
  await insertRows(tx, hosts, rows, {
    on: ['id'],
    merge: { name: replace, agentVersion: replace, backlogBytes: replace, heardAt: greatest, retiredAt: replace },
  });
}

const ofLatestPosition: Merge = (stored, incoming) =>
  `case when excluded.last_position > sources.last_position then ${incoming} else ${stored} end`;

export interface SourceChanges {
  /** Sources whose sessions must be judged again although they may have no new event. */
  stirred: string[];
  /** Sources that have named a session of their own. */
  named: string[];
  /** Of those, the ones that did so only now, and may have left a placeholder. */
  newlyNamed: string[];
}

/** Every merge here gives the same row whichever of two reports comes first. */
export async function storeSources(tx: Db, reports: SourceRow[]): Promise<SourceChanges> {
  if (reports.length === 0) return { stirred: [], named: [], newlyNamed: [] };
  const rows = reports.toSorted((a, b) => byText(a.id, b.id));
  const found = await tx
    .select()
    .from(sources)
    .where(
      isAnyOf(
        sources.id,
        rows.map(({ id }) => id),
      ),
    )
    .orderBy(sources.id)
    .for('no key update');
  const before = new Map(found.map((source) => [source.id, source]));
  await insertRows(tx, sources, rows, {
    on: ['id'],
    merge: {
      history: (stored, incoming) => `${stored} and ${incoming}`,
      ciUrl: preferIncoming,
      heardAt: greatest,
      currentAt: greatest,
      ended: either,
      skippedLines: greatest,
      droppedEvents: greatest,
      lastSessionId: ofLatestPosition,
      lastPosition: greatest,
    },
  });

  const isStirred = (row: SourceRow): boolean => {
    const old = before.get(row.id);
    if (!old) return false;
    const hasMovedOn = row.lastSessionId !== null && row.lastSessionId !== old.lastSessionId && row.takesInput;
    return (row.ended && !old.ended) || hasMovedOn || row.heardAt - old.heardAt >= OFFLINE_AFTER_MS;
  };
  const named = rows
    .filter((row) => row.kind !== 'file' && (row.lastSessionId ?? before.get(row.id)?.lastSessionId))
    .map(({ id }) => id);
  return {
    stirred: rows.filter(isStirred).map(({ id }) => id),
    named,
    newlyNamed: named.filter((id) => !before.get(id)?.lastSessionId),
  };
}

/** Takes a source's id once for each new event that came without its content. */
export async function countShedEvents(tx: Db, sourceIds: string[]): Promise<void> {
  for (const [id, { length }] of groupBy(sourceIds, (id) => id)) {
    await tx
      .update(sources)
      .set({ shedEvents: sql`${sources.shedEvents} + ${length}` })
      .where(eq(sources.id, id));
  }
}

/** Takes a host off the list and keeps its sessions. False if there is no such host. */
export async function retireHost(db: Db, id: string, now: number): Promise<boolean> {
  return (await db.update(hosts).set({ retiredAt: now }).where(eq(hosts.id, id)).returning()).length > 0;
}

export async function setAlwaysOn(db: Db, id: string, alwaysOn: boolean): Promise<void> {
  const [host] = await db.select().from(hosts).where(eq(hosts.id, id));
  if (!host) throw notFound('host');
  if (host.ephemeral && alwaysOn)
    throw new HttpError(409, 'ephemeral', 'A CI pipeline is never offline, so it cannot be always on.');
  await db.update(hosts).set({ alwaysOn }).where(eq(hosts.id, id));
}
