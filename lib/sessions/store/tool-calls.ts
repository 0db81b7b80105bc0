import { sql } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { pipelined } from '@/db/transaction';
import { compoundKey, groupBy, mergeBy } from '@/lib/base/collections';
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

export interface CallCounts {
  toolCalls: number;
  toolErrors: number;
}

const keyOf = (row: ToolCall): string => compoundKey(row.sessionId, row.id);

/** Stores tool calls and results, and returns how many each session gained. `packs` says whose may go into chunks. */
export async function storeToolCalls(
  tx: Db,
  changes: SessionChanges[],
  packs: (sessionId: string) => boolean,
): Promise<Map<string, CallCounts>> {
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

  const stored = [...rows, ...unpacked];
  const gains = new Map<string, CallCounts>();
  const count = ({ sessionId, name, isError }: ToolCall, sign: number): void => {
    const { toolCalls = 0, toolErrors = 0 } = gains.get(sessionId) ?? {};
    const calls = name === null ? 0 : sign;
    gains.set(sessionId, { toolCalls: toolCalls + calls, toolErrors: toolErrors + (isError ? calls : 0) });
  };
  for (const row of stored.length === 0 ? calls : mergeBy([...stored, ...calls], keyOf, mergeRows)) count(row, 1);
  for (const row of stored) count(row, -1);
  return gains;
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
