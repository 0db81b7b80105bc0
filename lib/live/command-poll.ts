import type { Db } from '@/db/database';
import { takeCommands } from '@/lib/control/delivery';
import { POLL_HOLD_MS } from '@/lib/wire/control';
import type { Command, Poll } from '@/lib/wire/control-poll';
import type { Bus } from './bus';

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
