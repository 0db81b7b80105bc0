import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sessions as sessionRows } from '@/db/schema/sessions';
import { together } from '@/db/transaction';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import { storeOutcomes } from '@/lib/control/delivery';
import { priceBookOf } from '@/lib/costs/prices/price-list';
import { isSameData } from '@/lib/events/merge';
import { storeContents } from '@/lib/events/store/contents';
import { storeEvents } from '@/lib/events/store/events';
import { storeSearchTexts } from '@/lib/events/store/search-index';
import { inspect } from '@/lib/health/store/inspect';
import { countShedEvents } from '@/lib/hosts/sources';
import { namesOf } from '@/lib/projects/names';
import type { SessionChanges } from '@/lib/sessions/fold/changes';
import { currentSourceId } from '@/lib/sessions/fold/state';
import type { Moment } from '@/lib/sessions/status/derive';
import { storeRuns } from '@/lib/sessions/store/runs';
import { columnsOf, type LockedSession, markRevised } from '@/lib/sessions/store/sessions';
import { storeStates } from '@/lib/sessions/store/states';
import { type CallCounts, recountToolCalls, storeToolCalls } from '@/lib/sessions/store/tool-calls';
import { storeWindows } from '@/lib/sessions/store/usage-windows';
import type { Settings } from '@/lib/settings/settings';
import { type Judgement, judgeSessions, newsAmong } from './evaluate';
import { type Pair, type Plan, planChanges } from './fold';
import type { Copy } from './ingest/unpack';
import { settleLedgers, storeMessages } from './ledger';

async function storeHealth(tx: Db, pairs: Pair[], settings: Settings, now: number): Promise<void> {
  const changed = pairs.filter(
    ({ before, change: { state }, project }) =>
      !isSameData(before.state?.health, state.health) || before.project !== project,
  );
  await inspect(
    tx,
    changed.map(({ change: { id, state } }) => ({ id, state, mayAlert: true })),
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

/** Returns the sessions in which an event that was known has gained content. */
async function storeTexts(
  tx: Db,
  sessions: LockedSession[],
  copies: Copy[],
  { wasKnown }: Plan,
  now: number,
): Promise<string[]> {
  const shed = mergeBy(
    copies.filter(({ sessionId, event }) => event.withheld === 'spool' && !wasKnown(sessionId, event.key)),
    ({ sessionId, event }) => compoundKey(sessionId, event.key),
    (first) => first,
  );
  const purged = new Set(sessions.flatMap(({ id, purgedAt }) => (purgedAt === null ? [] : id)));
  const kept = copies.filter(({ sessionId }) => !purged.has(sessionId));
  const contents = kept.flatMap(({ sessionId, event, content }) =>
    content ? { sessionId, key: event.key, content, storedAt: now } : [],
  );
  const [filledIn] = await together(
    storeContents(tx, contents, wasKnown),
    storeSearchTexts(tx, kept, now),
    countShedEvents(
      tx,
      shed.map((copy) => copy.sourceId),
    ),
  );
  return filledIn;
}

/** A session's row has many indexes, so what its events and its judge say of it is written at once. */
async function storeRows(
  tx: Db,
  pairs: Pair[],
  gains: Map<string, CallCounts>,
  judgements: Judgement[],
): Promise<void> {
  const verdicts = new Map(judgements.map(({ columns }) => [columns.id, columns]));
  const rows = pairs.map(({ before, change, project, sourceId }) => ({
    project,
    sourceId,
    revision: revisionOf(before, change),
    toolCalls: before.toolCalls + (gains.get(before.id)?.toolCalls ?? 0),
    toolErrors: before.toolErrors + (gains.get(before.id)?.toolErrors ?? 0),
    ...columnsOf(change.state),
    ...verdicts.get(before.id),
  }));
  for (const { before } of pairs) verdicts.delete(before.id);
  await together(
    updateRows(tx, sessionRows, rows, ['id']),
    updateRows(tx, sessionRows, [...verdicts.values()], ['id']),
  );
}

/** Stores the copies and all that follows from them, and judges every session. Returns those that changed. */
export async function applyCopies(
  tx: Db,
  sessions: LockedSession[],
  copies: Map<string, Copy[]>,
  settings: Settings,
  moment: Moment,
): Promise<string[]> {
  const plan = await planChanges(
    tx,
    sessions.filter(({ id }) => copies.has(id)),
    copies,
  );
  const { changes } = plan;
  const names = namesOf(settings);
  const changeOf = new Map(changes.map((change) => [change.id, change]));
  const pairs = sessions.flatMap((before): Pair | [] => {
    const change = changeOf.get(before.id);
    if (!change) return [];
    const { state } = change;
    return {
      before,
      change,
      project: names.current(state.facts?.project),
      sourceId: currentSourceId(state) ?? before.sourceId,
    };
  });
  const judged = [
    ...pairs.map(({ before, change: { state }, project, sourceId }) => ({ ...before, state, project, sourceId })),
    ...sessions.flatMap(({ state, ...row }) => (state && !changeOf.has(row.id) ? { state, ...row } : [])),
  ];

  const all = [...copies.values()].flat();
  const newIds = new Set(sessions.flatMap(({ id, state }) => (state ? [] : id)));
  const prices = priceBookOf(settings);
  const [judgements, gains, filledIn, unsettled] = await together(
    judgeSessions(tx, judged, settings, moment),
    storeToolCalls(tx, changes, (id) => newIds.has(id)),
    storeTexts(tx, sessions, all, plan, moment.now),
    storeMessages(tx, pairs, prices),
    storeEvents(tx, changes, plan.areAllNew),
    storeStates(tx, changes),
    storeRuns(tx, changes),
    storeOutcomes(tx, all),
  );
  await storeRows(tx, pairs, gains, judgements);
  await markRevised(tx, filledIn);
  await storeHealth(tx, pairs, settings, moment.now);
  const { settled, kin } = await settleLedgers(tx, unsettled, prices);
  await recountToolCalls(tx, [
    ...kin,
    ...sessions.flatMap(({ id, sharesMessages }) => (sharesMessages && gains.has(id) ? id : [])),
  ]);
  return [...changeOf.keys(), ...filledIn, ...settled, ...newsAmong(judgements)];
}
