import { sql } from 'drizzle-orm';
import { either, insertRows, isAnyOf, preferIncoming } from '@/db/bulk';
import type { Db } from '@/db/database';
import { toolCalls } from '@/db/schema/events';
import { messages } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { compoundKey, mergeBy } from '@/lib/group';
import type { SessionChanges } from '../fold/changes';
import type { SessionEvent } from '../timeline/event';

type Row = typeof toolCalls.$inferSelect;

function sidesIn(sessionId: string, { meta, key, clock, ...event }: SessionEvent): Row[] {
  const at = clock === 'guess' ? null : event.at;
  const blank = {
    sessionId,
    name: null,
    messageId: null,
    callKey: null,
    resultKey: null,
    startedAt: null,
    endedAt: null,
    isError: false,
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
    ? meta.results.map(({ id, isError }) => ({ ...blank, id, isError, resultKey: key, endedAt: at }))
    : [];
}

function joinSides(a: Row, b: Row): Row {
  return {
    ...(a.name === null ? b : a),
    resultKey: a.resultKey ?? b.resultKey,
    endedAt: a.endedAt ?? b.endedAt,
    isError: a.isError || b.isError,
  };
}

/** Returns the sessions that had a call or a result among their changes. */
export async function storeToolCalls(tx: Db, changes: SessionChanges[]): Promise<string[]> {
  const sides = changes.flatMap(({ id, events }) => events.flatMap((event) => sidesIn(id, event)));
  const rows = mergeBy(sides, (row) => compoundKey(row.sessionId, row.id), joinSides);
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
    },
  });
  return [...new Set(rows.map((row) => row.sessionId))];
}

/** A call in history that a fork copied counts for the session that owns its message. It needs `sessions` joined. */
export const IS_OWN_CALL = sql`${toolCalls.name} is not null and not (${sessions.sharesMessages} and exists (
  select from ${messages}
  where ${messages.sessionId} = ${sessions.id} and ${messages.id} = ${toolCalls.messageId} and not ${messages.owned}
))`;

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
