import { and, desc, eq, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { sources } from '@/db/schema/hosts';
import { messages, spend } from '@/db/schema/ledger';
import { runs, sessions } from '@/db/schema/sessions';
import { notFound } from '@/lib/base/errors';
import { toDollars } from '@/lib/base/money';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import { allowedCommands, continuedIn } from '@/lib/control/allowed';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { savedByStartingAfresh } from '@/lib/costs/fresh-start';
import { sessionsSharingMessages } from '@/lib/costs/store/owners';
import { spendSums } from '@/lib/costs/store/rollups';
import { loadContents, loadInits } from '@/lib/events/store';
import { SERVER_STATES } from '@/lib/health/servers';
import type { ReadContext } from '@/lib/query/read-context';
import { currentWork, NEW_STATE, type SessionState } from '@/lib/sessions/fold/state';
import { reasonSchema } from '@/lib/sessions/status/reason-schema';
import { loadReadableStates } from '@/lib/sessions/store/states';
import { COMMAND_TYPES } from '@/lib/wire/control';
import { initSchema } from '@/lib/wire/meta';
import { sourceOfPlaceholder } from '@/lib/wire/placeholder';
import { loadRequest, requestSchema } from './request';
import { loadSummariesOf, sessionSummarySchema } from './summary';
import { loadWaitedMs } from './waits';

const runSchema = z.object({
  number: z.int(),
  firstKey: z.string().describe('The key of its first event.'),
  startedAt: z.iso.datetime(),
  lastEventAt: z.iso.datetime(),
  turns: z.int(),
  resumed: z.boolean(),
  continuesSessionId: z.string().nullable(),
  exitCode: z.int().nullable(),
  exitSignal: z.string().nullable(),
  version: z.string().nullable(),
  subscription: z.boolean(),
  longestStreak: z.int().describe('The most times in a row that one tool call failed.'),
  outcome: z.string().nullable().describe('Null for the latest run, while its outcome is the status of the session.'),
});

export type RunSummary = z.infer<typeof runSchema>;

export const sessionDetailSchema = sessionSummarySchema.extend({
  init: initSchema
    .omit({ kind: true })
    .extend({ cwd: z.string().nullable() })
    .nullable()
    .describe('The latest `init` event. Null for a session that is known only from its transcript.'),
  servers: z
    .array(z.object({ name: z.string(), state: z.enum(SERVER_STATES) }))
    .describe('The state that `init` gave each MCP server, corrected by later calls to it.'),
  runs: z.array(runSchema),
  reasonCode: reasonSchema.nullable().describe('`reason` as a code with parameters.'),
  reasonEventKey: z
    .string()
    .nullable()
    .describe('The event that `reason` is about, such as the one that ended a failed run.'),
  request: requestSchema
    .nullable()
    .describe('What a waiting session asks. Null if its text was not sent, or the caller may not see content.'),
  waitedMs: z
    .number()
    .describe('The time that the session has waited for a person, without a wait that is still open.'),
  serverTime: z.iso.datetime(),
  purgedAt: z.iso.datetime().nullable(),
  expiredUpTo: z.iso.datetime().nullable().describe('Retention has dropped the content that arrived by this time.'),
  droppedUpTo: z.int().describe('Retention has dropped the events up to this `seq`. It is 0 if it has dropped none.'),
  runningTotalUsd: z.number().nullable().describe('The CLI’s own total, as `runvigil statusline` last reported it.'),
  contextTokens: z.int().nullable().describe('The size of the latest request.'),
  savedAfreshTokens: z.int().describe('The part of `contextTokens` that a new session would not send.'),
  commands: z.array(z.enum(COMMAND_TYPES)).describe('The commands that can be sent to the session now.'),
  continuedIn: z.string().nullable().describe('The session in which the run continued, such as after `/clear`.'),
  models: z.array(costFiguresSchema.extend({ model: z.string() })),
  copiedFrom: z.string().nullable().describe('For a fork, the session that is charged for the copied history.'),
  sharesHistoryWith: z
    .array(z.string())
    .describe('Sessions that have some of the same messages, and so may hold copies of the content.'),
  skippedLines: z.int().describe('Counted for the whole file or stream, which may hold other sessions too.'),
  droppedEvents: z.int().describe('Counted for the whole file or stream, which may hold other sessions too.'),
});

export type SessionDetail = z.infer<typeof sessionDetailSchema>;

async function loadInit(
  db: Db,
  sessionId: string,
  key: string | undefined,
  { seesContent }: ReadContext,
): Promise<SessionDetail['init']> {
  if (key === undefined) return null;
  const keys = [{ sessionId, key }];
  const meta = (await loadInits(db, keys))({ sessionId, key });
  if (!meta) return null;
  const contentOf = await loadContents(db, seesContent ? keys : []);
  const { kind: _kind, ...facts } = meta;
  return { ...facts, cwd: contentOf(sessionId, key)?.cwd ?? null };
}

async function loadRuns(db: Db, id: string): Promise<RunSummary[]> {
  const rows = await db.select().from(runs).where(eq(runs.sessionId, id)).orderBy(runs.number);
  return rows.map(({ sessionId: _session, sourceId: _source, startedAt, lastEventAt, ...run }) => ({
    ...run,
    startedAt: toIso(startedAt),
    lastEventAt: toIso(lastEventAt),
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

/** Finds the session that is charged for the messages which this one copied. */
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

/** Takes the largest count of any one source, because copies of a log would count the same losses again. */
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

/** A run has a placeholder id until the CLI gives its session id. Links to the placeholder must keep working. */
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
      detailKey: sessions.detailKey,
      purgedAt,
      expiredUpTo,
      sharesMessages,
      droppedUpTo: sessions.droppedUpTo,
      runningTotalNanos: sessions.runningTotalNanos,
      source: sources,
    })
    .from(sessions)
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(eq(sessions.id, id));
  const state = (await loadReadableStates(db, [id])).get(id) ?? NEW_STATE;
  if (!summary || !row) throw notFound('session');
  return {
    ...summary,
    init: await loadInit(db, id, state.facts?.initKey, readContext),
    servers: (state.health.transcript ?? state.health).servers.map(({ name, state }) => ({ name, state })),
    serverTime: toIso(readContext.now),
    purgedAt: toIsoOrNull(row.purgedAt),
    expiredUpTo: toIsoOrNull(row.expiredUpTo),
    droppedUpTo: row.droppedUpTo,
    reasonCode: row.reason,
    reasonEventKey: row.reason && (row.detailKey ?? (summary.live ? null : (currentWork(state).lastKey ?? null))),
    runningTotalUsd: row.runningTotalNanos === null ? null : toDollars(row.runningTotalNanos),
    request: summary.waiting && (await loadRequest(db, id, readContext)),
    waitedMs: state.waits ? await loadWaitedMs(db, id) : 0,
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
