import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { pipelined } from '@/db/transaction';
import { compoundKey, groupBy, mergeBy } from '@/lib/base/collections';
import { isSameData } from '@/lib/base/json';
import type { SessionEvent } from '@/lib/events/event';
import {
  canBePacked,
  insertCallChunks,
  storeCallRows,
  type ToolCall,
  takeCalls,
  unpackCalls,
} from '@/lib/events/store';
import type { SessionChanges } from '../fold/changes';

function rowsIn(sessionId: string, { meta, key, clock, at: stamp }: SessionEvent): ToolCall[] {
  const at = clock === 'guess' ? null : stamp;
  // The fields are written out, because a spread takes several times as long.
  if (meta.kind === 'assistant') {
    const messageId = meta.messageId ?? null;
    return meta.calls.map(({ id, name }) => ({
      sessionId,
      id,
      name,
      messageId,
      callKey: key,
      resultKey: null,
      startedAt: at,
      endedAt: null,
      isError: false,
      produced: null,
    }));
  }
  if (meta.kind !== 'user') return [];
  return meta.results.map(({ id, isError, produced = null }) => ({
    sessionId,
    id,
    name: null,
    messageId: null,
    callKey: null,
    resultKey: key,
    startedAt: null,
    endedAt: at,
    isError,
    produced,
  }));
}

function mergeRows(a: ToolCall, b: ToolCall): ToolCall {
  return {
    ...(a.name === null ? b : a),
    resultKey: a.resultKey ?? b.resultKey,
    endedAt: a.endedAt ?? b.endedAt,
    isError: a.isError || b.isError,
    produced: a.produced ?? b.produced,
  };
}

/** What one batch adds to a session's tool calls. */
export interface CallGains {
  toolCalls: number;
  toolErrors: number;
  /** The calls that had no stored output, and now have some. */
  withNewOutput: ToolCall[];
  /** Some call's stored output was replaced by a different one. */
  hasRevisedOutput: boolean;
}

const keyOf = (row: ToolCall): string => compoundKey(row.sessionId, row.id);

function gainsOf(calls: ToolCall[], stored: ToolCall[]): Map<string, CallGains> {
  const storedByKey = new Map(stored.map((call) => [keyOf(call), call]));
  const countOf = (call?: ToolCall): number => Number(call !== undefined && call.name !== null);
  const errorsOf = (call?: ToolCall): number => (call?.isError ? countOf(call) : 0);
  const bySession = new Map<string, CallGains>();
  for (const call of calls) {
    const before = stored.length === 0 ? undefined : storedByKey.get(keyOf(call));
    const after = before ? mergeRows(before, call) : call;
    const gains = bySession.get(call.sessionId) ?? {
      toolCalls: 0,
      toolErrors: 0,
      withNewOutput: [],
      hasRevisedOutput: false,
    };
    bySession.set(call.sessionId, gains);
    gains.toolCalls += countOf(after) - countOf(before);
    gains.toolErrors += errorsOf(after) - errorsOf(before);
    if (!call.produced) continue;
    if (before?.produced) gains.hasRevisedOutput ||= !isSameData(before.produced, call.produced);
    else gains.withNewOutput.push(call);
  }
  return bySession;
}

/** Stores tool calls and results, and returns what each session gained. `packs` says whose may go into chunks. */
export async function storeToolCalls(
  tx: Db,
  changes: SessionChanges[],
  packs: (sessionId: string) => boolean,
): Promise<Map<string, CallGains>> {
  const parts = changes.flatMap(({ id, callEvents }) => callEvents.flatMap((event) => rowsIn(id, event)));
  const calls = mergeBy(parts, keyOf, mergeRows);
  const newIds = new Set(changes.flatMap(({ id, lastStoredSeq }) => (lastStoredSeq === 0 ? id : [])));
  const { rows, unpacked } = await takeCalls(
    tx,
    calls.flatMap(({ sessionId, id }) => (newIds.has(sessionId) ? [] : { sessionId, id })),
  );
  const rowKeys = new Set(rows.map(keyOf));
  const toStore = groupBy(
    unpacked.length === 0 ? calls : mergeBy([...calls, ...unpacked], keyOf, mergeRows),
    (call) => packs(call.sessionId) && canBePacked(call) && !rowKeys.has(keyOf(call)),
  );
  await pipelined(storeCallRows(tx, toStore.get(false) ?? []), insertCallChunks(tx, toStore.get(true) ?? []));
  return gainsOf(calls, [...rows, ...unpacked]);
}

/** A call that a fork copied counts for the session that owns its message. The query must join `sessions`. */
export const IS_COPIED_CALL = sql`(${sessions.sharesMessages} and exists (
  select from ${messages}
  where ${messages.sessionId} = ${sessions.id} and ${messages.id} = ${toolCalls.messageId} and not ${messages.owned}
))`;

export const IS_OWN_CALL = sql`${toolCalls.name} is not null and not ${IS_COPIED_CALL}`;

/**
 * Counts tool calls again in sessions that share messages, because the owner of a call can change. A session whose
 * events retention has dropped keeps its counts.
 */
export async function recountToolCalls(tx: Db, sessionIds: string[]): Promise<void> {
  if (sessionIds.length === 0) return;
  await unpackCalls(tx, sessionIds);
  await tx.execute(sql`
    update ${sessions} set (tool_calls, tool_errors) = (
      select count(*), count(*) filter (where ${toolCalls.isError})
      from ${toolCalls}
      where ${toolCalls.sessionId} = ${sessions.id} and ${IS_OWN_CALL}
    )
    where ${isAnyOf(sessions.id, sessionIds)} and ${sessions.droppedUpTo} = 0`);
}
