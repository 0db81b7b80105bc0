import { sql } from 'drizzle-orm';
import { either, hasKeyIn, insertRows, isAnyOf, preferIncoming } from '@/db/bulk';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { toolCalls } from '@/db/schema/tool-calls';
import { compoundKey, mergeBy } from '@/lib/base/collections';
import type { SessionEvent } from '@/lib/events/event';
import type { SessionChanges } from '../fold/changes';

type Row = typeof toolCalls.$inferSelect;

function rowsIn(sessionId: string, { meta, key, clock, at: stamp }: SessionEvent): Row[] {
  const at = clock === 'guess' ? null : stamp;
  const blank = {
    sessionId,
    id: '',
    name: null,
    messageId: null,
    callKey: null,
    resultKey: null,
    startedAt: null,
    endedAt: null,
    isError: false,
    produced: null,
  };
  if (meta.kind === 'assistant') {
    return meta.calls.map(({ id, name }) => ({
      ...blank,
      id,
      name,
      messageId: meta.messageId ?? null,
      callKey: key,
      startedAt: at,
    }));
  }
  return meta.kind === 'user'
    ? meta.results.map(({ id, isError, produced = null }) => ({
        ...blank,
        id,
        isError,
        produced,
        resultKey: key,
        endedAt: at,
      }))
    : [];
}

function mergeRows(a: Row, b: Row): Row {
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

const keyOf = (row: Row): string => compoundKey(row.sessionId, row.id);

/**
 * Stores tool calls and results, and returns how many each session gained. Sessions that are `isNew` need no lookup.
 */
export async function storeToolCalls(
  tx: Db,
  changes: SessionChanges[],
  isNew: (sessionId: string) => boolean,
): Promise<Map<string, CallCounts>> {
  const parts = changes.flatMap(({ id, callEvents }) => callEvents.flatMap((event) => rowsIn(id, event)));
  const rows = mergeBy(parts, keyOf, mergeRows);
  const keys = rows.flatMap(({ sessionId, id }) => (isNew(sessionId) ? [] : { sessionId, id }));
  const stored = keys.length === 0 ? [] : await tx.select().from(toolCalls).where(hasKeyIn(toolCalls, keys));
  await insertRows(tx, toolCalls, rows, {
    on: ['sessionId', 'id'],
    merge: {
      name: preferIncoming,
      messageId: preferIncoming,
      callKey: preferIncoming,
      resultKey: preferIncoming,
      startedAt: preferIncoming,
      endedAt: preferIncoming,
      isError: either,
      produced: preferIncoming,
    },
  });

  const gains = new Map<string, CallCounts>();
  const count = ({ sessionId, name, isError }: Row, sign: number): void => {
    const { toolCalls = 0, toolErrors = 0 } = gains.get(sessionId) ?? {};
    const calls = name === null ? 0 : sign;
    gains.set(sessionId, { toolCalls: toolCalls + calls, toolErrors: toolErrors + (isError ? calls : 0) });
  };
  for (const row of mergeBy([...stored, ...rows], keyOf, mergeRows)) count(row, 1);
  for (const row of stored) count(row, -1);
  return gains;
}

/** A call that a fork copied counts for the session that owns its message. The query must join `sessions`. */
export const IS_COPIED_CALL = sql`(${sessions.sharesMessages} and exists (
  select from ${messages}
  where ${messages.sessionId} = ${sessions.id} and ${messages.id} = ${toolCalls.messageId} and not ${messages.owned}
))`;

export const IS_OWN_CALL = sql`${toolCalls.name} is not null and not ${IS_COPIED_CALL}`;

/** Counts tool calls again in sessions that share messages, because the owner of a call can change. */
export async function recountToolCalls(tx: Db, sessionIds: string[]): Promise<void> {
  if (sessionIds.length === 0) return;
  await tx.execute(sql`
    update ${sessions} set (tool_calls, tool_errors) = (
      select count(*), count(*) filter (where ${toolCalls.isError})
      from ${toolCalls}
      where ${toolCalls.sessionId} = ${sessions.id} and ${IS_OWN_CALL}
    )
    where ${isAnyOf(sessions.id, sessionIds)}`);
}
