import type { Db } from '@/db/database';
import { takeCommands } from '@/lib/control/delivery';
import { POLL_HOLD_MS } from '@/lib/wire/control';
import type { Command, Poll } from '@/lib/wire/control-poll';
import type { Bus } from './bus';

/** Returns as soon as the run has a command, or with none after `POLL_HOLD_MS`. */
export async function awaitCommands(
  { db, bus, now }: { db: Db; bus: Bus; now(): number },
  poll: Poll,
  signal: AbortSignal,
): Promise<Command[]> {
  let wake = (): void => undefined;
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  const timer = setTimeout(wake, POLL_HOLD_MS);
  signal.addEventListener('abort', wake);
  const unsubscribe = bus.subscribe({ onClose: wake, onCommand: (sourceId) => sourceId === poll.sourceId && wake() });
  try {
    const waiting = await takeCommands(db, poll, now());
    if (waiting.length > 0) return waiting;
    await woken;
    return signal.aborted ? [] : await takeCommands(db, poll, now());
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}
