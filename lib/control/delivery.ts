import { createHash } from 'node:crypto';
import { and, eq, gt, isNotNull, isNull, lte } from 'drizzle-orm';
import { isAnyOf, updateRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { commands } from '@/db/schema/commands';
import { sources } from '@/db/schema/hosts';
import type { Bus } from '@/lib/live/bus';
import { type Command, type CommandType, POLL_HOLD_MS } from '@/lib/wire/control';
import type { Meta } from '@/lib/wire/meta';
import { COMMAND_LIFE_MS } from './commands';

export interface Poll {
  sourceId: string;
  secret: string;
}

/** They are marked before they are sent, so one that is lost on the way is never sent again. */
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
          isNull(commands.deliveredAt),
          gt(commands.createdAt, now - COMMAND_LIFE_MS),
        ),
      )
      .orderBy(commands.createdAt)
      .for('update', { of: commands, skipLocked: true });
    if (waiting.length === 0) return [];
    await tx
      .update(commands)
      .set({ deliveredAt: now, text: null })
      .where(
        isAnyOf(
          commands.id,
          waiting.map(({ command }) => command.id),
        ),
      );
    return waiting.map(({ command: { id, type, text, createdAt } }) => ({
      id,
      type: type as CommandType,
      text: text ?? undefined,
      validForMs: createdAt + COMMAND_LIFE_MS - now,
    }));
  });
}

/** Answers as soon as there is a command, and otherwise after a while with none. */
export async function awaitCommands(
  { db, bus, now }: { db: Db; bus: Bus; now(): number },
  poll: Poll,
  hungUp: AbortSignal,
): Promise<Command[]> {
  let wake = (): void => undefined;
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const timer = setTimeout(wake, POLL_HOLD_MS);
  hungUp.addEventListener('abort', wake);
  const unsubscribe = bus.subscribe({ onClose: wake, onCommand: (sourceId) => sourceId === poll.sourceId && wake() });
  try {
    const waiting = await takeCommands(db, poll, now());
    if (waiting.length > 0) return waiting;
    await woken;
    return hungUp.aborted ? [] : await takeCommands(db, poll, now());
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

/** An agent says what came of a command in an event, which gets there as surely as any other. */
export async function storeOutcomes(tx: Db, copies: { sourceId: string; event: { meta: Meta } }[]): Promise<void> {
  const rows = copies.flatMap(({ sourceId, event: { meta } }) =>
    meta.kind === 'control' && meta.commandId ? { id: meta.commandId, sourceId, outcome: meta.outcome } : [],
  );
  await updateRows(tx, commands, rows, ['id', 'sourceId']);
}

export async function forgetExpiredTexts(db: Db, now: number): Promise<void> {
  await db
    .update(commands)
    .set({ text: null })
    .where(and(isNotNull(commands.text), lte(commands.createdAt, now - COMMAND_LIFE_MS)));
}
