// Hands commands to the agent that polls for them, and stores their outcomes.
import { createHash } from 'node:crypto';
import { and, eq, gt, isNotNull, isNull, or } from 'drizzle-orm';
import { updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import { groupBy } from '@/lib/base/collections';
import { COMMAND_TTL_MS } from '@/lib/wire/control';
import type { Command, Poll } from '@/lib/wire/control-poll';
import type { Meta } from '@/lib/wire/meta';
import { isAnswerType } from '@/lib/wire/waits';
import { NO_TEXT } from './texts';

/**
 * A command is marked as delivered before it is sent, and is not sent again, so none runs twice. An answer is the
 * exception: it is sent until it has an outcome or expires, because its session waits for it and its hook takes only one.
 */
export function takeCommands(db: Db, { sourceId, secret }: Poll, now: number): Promise<Command[]> {
  const hash = createHash('sha256').update(secret).digest('hex');
  return db.transaction(async (tx) => {
    const waiting = await tx
      .select({ command: commands })
      .from(commands)
      .innerJoin(sources, and(eq(sources.id, commands.sourceId), eq(sources.controlHash, hash)))
      .where(
        and(
          eq(commands.sourceId, sourceId),
          or(isNull(commands.deliveredAt), and(isNotNull(commands.requestId), isNull(commands.outcome))),
          gt(commands.createdAt, now - COMMAND_TTL_MS),
        ),
      )
      .orderBy(commands.createdAt)
      .for('update', { of: commands, skipLocked: true });
    if (waiting.length === 0) return [];
    for (const { command } of waiting.filter(({ command }) => command.deliveredAt === null))
      await tx.update(commands).set({ deliveredAt: now }).where(eq(commands.id, command.id));
    return waiting.map(({ command: { id, type, text, requestId, answers, createdAt } }) => ({
      id,
      type: type as Command['type'],
      text: text ?? undefined,
      request: requestId ?? undefined,
      answers: answers ?? undefined,
      validForMs: createdAt + COMMAND_TTL_MS - now,
    }));
  });
}

/** An agent reports a command's outcome as an event, so that it is spooled and retried like any other. */
export async function storeOutcomes(tx: Db, received: { sourceId: string; event: { meta: Meta } }[]): Promise<void> {
  const rows = received.flatMap(({ sourceId, event: { meta } }) => {
    if ((meta.kind !== 'control' && meta.kind !== 'wait_end') || !meta.commandId) return [];
    const outcome = meta.kind === 'control' ? meta.outcome : isAnswerType(meta.outcome) ? 'done' : 'refused';
    return { id: meta.commandId, sourceId, outcome, keepsText: meta.kind === 'control' && outcome !== 'done' };
  });
  for (const [keepsText, group] of groupBy(rows, (row) => row.keepsText)) {
    const changes = group.map(({ id, sourceId, outcome }) => ({ id, sourceId, outcome, ...(!keepsText && NO_TEXT) }));
    await updateRows(tx, commands, changes, ['id', 'sourceId']);
  }
}
