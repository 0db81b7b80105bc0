// Stores the tool calls among a session's events, each joined with its result, as rows and in chunks.
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { either, hasKeyIn, insertRows, isAnyOf, mergeEach, preferIncoming } from '@/db/bulk';
import { CHUNK_ITEMS, hashOf, holdsAnyOf, pack, unpack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { toolCallChunks, toolCalls } from '@/db/schema/tool-calls';
import { pipelined } from '@/db/transaction';
import { chunksOf, compoundKey, groupBy } from '@/lib/base/collections';
import type { EventKey } from '../event';

export type ToolCall = typeof toolCalls.$inferSelect;

type PackedCall = Omit<ToolCall, 'sessionId' | 'produced'>;

const ROWS_AT_ONCE = 2048;

const MERGE = {
  ...mergeEach(
    ['name', 'messageId', 'callKey', 'resultKey', 'startedAt', 'endedAt', 'produced'] as const,
    preferIncoming,
  ),
  isError: either,
};

/** A call that produced something stays a row, because SQL sums those. */
export const canBePacked = ({ name, resultKey, produced }: ToolCall): boolean =>
  name !== null && resultKey !== null && produced === null;

async function chunkOf(calls: ToolCall[]): Promise<Partial<typeof toolCallChunks.$inferSelect>> {
  const packed = calls.map(
    ({ id, name, messageId, callKey, resultKey, startedAt, endedAt, isError }): PackedCall => ({
      id,
      name,
      messageId,
      callKey,
      resultKey,
      startedAt,
      endedAt,
      isError,
    }),
  );
  return {
    sessionId: calls[0]?.sessionId,
    hashes: calls.flatMap(({ id, isError, resultKey }) =>
      isError && resultKey ? [hashOf(id), hashOf(resultKey)] : hashOf(id),
    ),
    names: calls.map(({ name }) => name as string),
    startsMs: calls.map(({ startedAt }) => startedAt as number),
    endsMs: calls.map(({ endedAt }) => endedAt as number),
    errors: calls.map(({ isError }) => isError),
    calls: await pack(packed),
  };
}

export async function insertCallChunks(tx: Db, calls: ToolCall[]): Promise<void> {
  for (const some of chunksOf(calls, ROWS_AT_ONCE)) {
    const chunks = [...groupBy(some, ({ sessionId }) => sessionId).values()].flatMap((own) =>
      chunksOf(own, CHUNK_ITEMS),
    );
    await insertRows(tx, toolCallChunks, await Promise.all(chunks.map(chunkOf)));
  }
}

/** Inserts the calls as rows, or fills in the rows that exist. */
export async function storeCallRows(tx: Db, calls: ToolCall[]): Promise<void> {
  for (const some of chunksOf(calls, ROWS_AT_ONCE))
    await insertRows(tx, toolCalls, some, { on: ['sessionId', 'id'], merge: MERGE });
}

const PACKED = { sessionId: toolCallChunks.sessionId, calls: toolCallChunks.calls };

async function callsIn(chunks: { sessionId: string; calls: Buffer }[]): Promise<ToolCall[]> {
  const all: ToolCall[] = [];
  for (const { sessionId, calls } of chunks)
    for (const call of await unpack<PackedCall[]>(calls)) all.push(Object.assign(call, { sessionId, produced: null }));
  return all;
}

const takeChunks = async (tx: Db, where: SQL): Promise<ToolCall[]> =>
  callsIn(await tx.delete(toolCallChunks).where(where).returning(PACKED));

/**
 * Finds stored calls that are about to change. `unpacked` are all the calls of the chunks that held one. Those chunks
 * are deleted, so the caller must store their calls again.
 */
export async function takeCalls(
  tx: Db,
  ids: { sessionId: string; id: string }[],
): Promise<Record<'rows' | 'unpacked', ToolCall[]>> {
  const taken = { rows: [] as ToolCall[], unpacked: [] as ToolCall[] };
  for (const some of chunksOf(ids, ROWS_AT_ONCE)) {
    const [rows, unpacked] = await pipelined(
      tx.select().from(toolCalls).where(hasKeyIn(toolCalls, some)),
      takeChunks(
        tx,
        holdsAnyOf(
          toolCallChunks,
          some.map(({ sessionId, id }) => ({ sessionId, key: id })),
        ),
      ),
    );
    taken.rows = taken.rows.concat(rows);
    taken.unpacked = taken.unpacked.concat(unpacked);
  }
  return taken;
}

/** Turns all of these sessions' calls into rows. */
export async function unpackCalls(tx: Db, sessionIds: string[]): Promise<void> {
  await storeCallRows(tx, await takeChunks(tx, isAnyOf(toolCallChunks.sessionId, sessionIds)));
}

/** Returns each of a session's calls once, in no particular order. */
export async function loadToolCalls(db: Db, sessionId: string): Promise<ToolCall[]> {
  const rows = await db.select().from(toolCalls).where(eq(toolCalls.sessionId, sessionId));
  const packed = await callsIn(
    await db.select(PACKED).from(toolCallChunks).where(eq(toolCallChunks.sessionId, sessionId)),
  );
  return [...new Map([...rows, ...packed].map((call) => [call.id, call])).values()];
}

/** Returns a function that gives the key of the call for each of these events that is a failed result. */
export async function loadCallKeys(
  db: Db,
  results: EventKey[],
): Promise<(result: EventKey) => string | null | undefined> {
  if (results.length === 0) return () => undefined;
  const [sessionIds, keys] = [results.map(({ sessionId }) => sessionId), results.map(({ key }) => key)];
  const [rows, packed] = await pipelined(
    db
      .select({ sessionId: toolCalls.sessionId, resultKey: toolCalls.resultKey, callKey: toolCalls.callKey })
      .from(toolCalls)
      .where(and(toolCalls.isError, isAnyOf(toolCalls.sessionId, sessionIds), isAnyOf(toolCalls.resultKey, keys))),
    db.select(PACKED).from(toolCallChunks).where(holdsAnyOf(toolCallChunks, results)).then(callsIn),
  );
  const callKeys = new Map(
    [...rows, ...packed].map((call) => [compoundKey(call.sessionId, call.resultKey ?? ''), call.callKey]),
  );
  return ({ sessionId, key }) => callKeys.get(compoundKey(sessionId, key));
}

/** A query for one session's calls, with the columns `name`, `start_ms`, `end_ms` and `is_error`. Rows must match `rowsWhere`. */
export const toolCallsOf = (sessionId: PgColumn, rowsWhere: SQL): SQL => sql`(
  select name, (extract(epoch from started_at) * 1000)::bigint as start_ms, (extract(epoch from ended_at) * 1000)::bigint as end_ms, is_error
  from ${toolCalls} where session_id = ${sessionId} and ${rowsWhere}
  union all
  select call.* from ${toolCallChunks}, unnest(names, starts_ms, ends_ms, errors) as call where session_id = ${sessionId})`;
