import { and, desc, eq, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { messages, spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { allowedCommands, continuedIn } from '@/lib/control/allowed';
import { type CostFigures, figuresOf } from '@/lib/costs/figures';
import { savedByStartingAfresh } from '@/lib/costs/fresh-start';
import { sessionsSharingMessages } from '@/lib/costs/store/owners';
import { spendSums } from '@/lib/costs/store/rollups';
import { loadContents, loadEventsByKey } from '@/lib/events/store';
import type { ServerState } from '@/lib/health/servers';
import type { ReadContext } from '@/lib/query/read-context';
import type { SessionState } from '@/lib/sessions/fold/state';
import type { Reason } from '@/lib/sessions/status/reason';
import { loadStates } from '@/lib/sessions/store/states';
import type { CommandType } from '@/lib/wire/control';
import type { MetaOf } from '@/lib/wire/meta';
import { sourceOfPlaceholder } from '@/lib/wire/placeholder';
import { loadSummariesOf, type SessionSummary } from './summary';

export interface RunSummary {
  number: number;
  /** The key of its first event. */
  firstKey: string;
  startedAt: string;
  lastEventAt: string;
  turns: number;
  resumed: boolean;
  continuesSessionId: string | null;
  exitCode: number | null;
  exitSignal: string | null;
  version: string | null;
  subscription: boolean;
  /** The most times in a row that one call failed. */
  longestStreak: number;
  /** Null for the latest, while its outcome is the session's status. */
  outcome: string | null;
}

export interface SessionDetail extends SessionSummary {
  /** From the latest `init`. A session known only from its transcript has none. */
  init: (Omit<MetaOf<'init'>, 'kind'> & { cwd: string | null }) | null;
  /** What `init` said of each MCP server, corrected by the calls to it. */
  servers: { name: string; state: ServerState }[];
  runs: RunSummary[];
  /** The reason as a code with parameters, from which a page can count down. */
  reasonCode: Reason | null;
  serverTime: string;
  purgedAt: string | null;
  /** Content that arrived by then has been dropped for its age. */
  expiredUpTo: string | null;
  /** The size of its latest request, and how much of that a fresh session would not send. */
  contextTokens: number | null;
  savedAfreshTokens: number;
  /** What its run takes now. */
  commands: CommandType[];
  /** The session in which its command went on, as after `/clear`. */
  continuedIn: string | null;
  models: (CostFigures & { model: string })[];
  /** The session that pays for the history which this one copied, as a fork does. */
  copiedFrom: string | null;
  /** All that have some of the same messages, and so may have copies of its content. */
  sharesHistoryWith: string[];
  /** In the sources that this session came from, which may hold other sessions too. */
  skippedLines: number;
  droppedEvents: number;
}

async function loadInit(
  db: Db,
  sessionId: string,
  key: string | undefined,
  { seesContent }: ReadContext,
): Promise<SessionDetail['init']> {
  if (key === undefined) return null;
  const keys = [{ sessionId, key }];
  const meta = (await loadEventsByKey(db, keys)).get(sessionId)?.[0]?.meta;
  if (meta?.kind !== 'init') return null;
  const contentOf = await loadContents(db, seesContent ? keys : []);
  const { kind: _kind, ...facts } = meta;
  return { ...facts, cwd: contentOf(sessionId, key)?.cwd ?? null };
}

async function loadRuns(db: Db, id: string): Promise<RunSummary[]> {
  const rows = await db.select().from(runs).where(eq(runs.sessionId, id)).orderBy(runs.number);
  return rows.map(({ sessionId: _session, sourceId: _source, startedAt, lastEventAt, ...run }) => ({
    ...run,
    startedAt: new Date(startedAt).toISOString(),
    lastEventAt: new Date(lastEventAt).toISOString(),
  }));
}

async function loadModels(db: Db, id: string): Promise<SessionDetail['models']> {
  const rows = await db
    .select({ model: spend.model, ...spendSums(spend) })
    .from(spend)
    .where(eq(spend.sessionId, id))
    .groupBy(spend.model);
  return rows.map((row) => ({ model: row.model, ...figuresOf(row) })).sort((a, b) => b.costUsd - a.costUsd);
}

async function loadOriginal(db: Db, id: string): Promise<string | null> {
  const original = alias(messages, 'original');
  const [latest] = await db
    .select({ sessionId: original.sessionId })
    .from(messages)
    .innerJoin(original, and(eq(original.id, messages.id), eq(original.owned, true)))
    .where(and(eq(messages.sessionId, id), eq(messages.owned, false)))
    .orderBy(desc(messages.at))
    .limit(1);
  return latest?.sessionId ?? null;
}

/** The largest of any one source, since copies of a log repeat its faults. */
async function loadLosses(db: Db, state: SessionState): Promise<Pick<SessionDetail, 'skippedLines' | 'droppedEvents'>> {
  const [losses] = await db
    .select({
      skippedLines: sql`coalesce(max(${sources.skippedLines}), 0)`.mapWith(Number),
      droppedEvents: sql`coalesce(max(${sources.droppedEvents}), 0)`.mapWith(Number),
    })
    .from(sources)
    .where(
      isAnyOf(
        sources.id,
        state.timelineEnd.cursors.map((cursor) => cursor.sourceId),
      ),
    );
  return losses ?? { skippedLines: 0, droppedEvents: 0 };
}

/** A link to a placeholder leads to the session that took its place. */
async function currentId(db: Db, id: string): Promise<string> {
  const sourceId = sourceOfPlaceholder(id);
  if (sourceId === undefined) return id;
  const [source] = await db.select({ sessionId: sources.lastSessionId }).from(sources).where(eq(sources.id, sourceId));
  return source?.sessionId ?? id;
}

export async function loadSession(db: Db, givenId: string, readContext: ReadContext): Promise<SessionDetail> {
  const id = await currentId(db, givenId);
  const [summary] = await loadSummariesOf(db, [id], readContext);
  const { reason, contextTokens, freshTokens, purgedAt, expiredUpTo, sharesMessages } = sessions;
  const [row] = await db
    .select({
      reason,
      contextTokens,
      freshTokens,
      purgedAt,
      expiredUpTo,
      sharesMessages,
      source: sources,
    })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(eq(sessions.id, id));
  const state = (await loadStates(db, [id])).get(id);
  if (!summary || !row || !state) throw notFound('session');
  return {
    ...summary,
    init: await loadInit(db, id, state.facts?.initKey, readContext),
    servers: state.health.servers.map(({ name, state }) => ({ name, state })),
    serverTime: toIso(readContext.now),
    purgedAt: toIsoOrNull(row.purgedAt),
    expiredUpTo: toIsoOrNull(row.expiredUpTo),
    reasonCode: row.reason,
    contextTokens: row.contextTokens,
    savedAfreshTokens: savedByStartingAfresh(row),
    commands: await allowedCommands(db, row.source, id),
    continuedIn: continuedIn(row.source, id),
    runs: await loadRuns(db, id),
    copiedFrom: row.sharesMessages ? await loadOriginal(db, id) : null,
    sharesHistoryWith: row.sharesMessages
      ? (await sessionsSharingMessages(db, [id])).filter((other) => other !== id)
      : [],
    models: await loadModels(db, id),
    ...(await loadLosses(db, state)),
  };
}
