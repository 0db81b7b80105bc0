import type { Db } from '@/db/database';
import { storeOutcomes } from '@/lib/control/handover';
import { priceBookOf } from '@/lib/costs/prices/book';
import { inspect } from '@/lib/health/store/inspect';
import { storeWindows } from '@/lib/health/store/windows';
import { countShedEvents } from '@/lib/hosts/store';
import { namesOf } from '@/lib/projects/names';
import { storeSearchTexts } from '@/lib/search/store';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import { storeContents } from '@/lib/sessions/store/contents';
import { storeEvents } from '@/lib/sessions/store/events';
import { storeRuns } from '@/lib/sessions/store/runs';
import { type LockedSession, markRevised, storeStates } from '@/lib/sessions/store/sessions';
import { recountToolCalls, storeToolCalls } from '@/lib/sessions/store/tool-calls';
import { isSameData } from '@/lib/sessions/timeline/merge';
import type { Settings } from '@/lib/settings/settings';
import { type Pair, storeLedgers } from './ledgers';
import { planChanges } from './plan';
import type { Copy } from './unpack';

async function storeHealth(tx: Db, pairs: Pair[], settings: Settings, now: number): Promise<void> {
  const changed = pairs.filter(
    ({ before, change: { state }, project }) =>
      !isSameData(before.state?.health, state.health) || before.project !== project,
  );
  await inspect(
    tx,
    changed.map(({ change: { id, state } }) => ({ id, health: state.health, mayAlert: true })),
    settings,
    now,
  );
  await storeWindows(
    tx,
    pairs.flatMap(({ change: { id, state, events } }) =>
      events.some(({ meta }) => meta.kind === 'rate_limit')
        ? state.symptoms.windows.map((window) => ({ ...window, sessionId: id }))
        : [],
    ),
  );
}

function revisionOf(before: LockedSession, change: SessionChanges): number {
  const endedAt = before.state?.tip.seq ?? 0;
  return before.revision + Number(change.events.some((event) => event.seq <= endedAt));
}

/** Stores the copies and all that follows from them but the status. Returns the sessions that changed. */
export async function applyCopies(
  tx: Db,
  sessions: LockedSession[],
  copies: Map<string, Copy[]>,
  settings: Settings,
  now: number,
): Promise<string[]> {
  const { changes, wasKnown, areAllNew } = await planChanges(tx, sessions, copies);
  const all = [...copies.values()].flat();
  const shed = all.filter(({ sessionId, event }) => event.withheld === 'spool' && !wasKnown(sessionId, event.key));
  await countShedEvents(
    tx,
    shed.map((copy) => copy.sourceId),
  );
  const purged = new Set(sessions.flatMap(({ id, purgedAt }) => (purgedAt === null ? [] : id)));
  const kept = all.filter(({ sessionId }) => !purged.has(sessionId));
  const contents = kept.flatMap(({ sessionId, event, content }) =>
    content ? { sessionId, key: event.key, content, storedAt: now } : [],
  );
  const filledIn = await storeContents(tx, contents, wasKnown);
  await storeSearchTexts(tx, kept, now);
  await storeOutcomes(tx, all);

  const names = namesOf(settings);
  const changeOf = new Map(changes.map((change) => [change.id, change]));
  const pairs = sessions.flatMap((before) => {
    const change = changeOf.get(before.id);
    return change ? { before, change, project: names.current(change.state.facts?.project) } : [];
  });
  await storeEvents(tx, changes, areAllNew);
  const newIds = new Set(sessions.flatMap(({ id, state }) => (state ? [] : id)));
  const gains = await storeToolCalls(tx, changes, (id) => newIds.has(id));
  await storeStates(
    tx,
    pairs.map(({ before, change, project }) => ({
      ...before,
      project,
      state: change.state,
      revision: revisionOf(before, change),
      toolCalls: before.toolCalls + (gains.get(before.id)?.toolCalls ?? 0),
      toolErrors: before.toolErrors + (gains.get(before.id)?.toolErrors ?? 0),
    })),
  );
  await markRevised(tx, filledIn);
  await storeRuns(tx, changes);
  await storeHealth(tx, pairs, settings, now);
  const { settled, kin } = await storeLedgers(tx, pairs, priceBookOf(settings));
  await recountToolCalls(tx, [
    ...kin,
    ...sessions.flatMap(({ id, sharesMessages }) => (sharesMessages && gains.has(id) ? id : [])),
  ]);
  return [...changeOf.keys(), ...filledIn, ...settled];
}
