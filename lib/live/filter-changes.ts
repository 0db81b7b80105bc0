import { setTimeout as sleep } from 'node:timers/promises';
import { type Change, combine, EVERYTHING } from './change';

/** Returns those of the sessions that a reader may know of. */
export type SessionFilter = (sessionIds: string[]) => Promise<string[]>;

/** Each look-up is a query, so changes that arrive within this time of one share the next. */
const LOOK_UP_GAP_MS = 200;

/** Returns a listener that passes a change on without the sessions that the filter drops, unless nothing is left. */
export function filterChanges(filter: SessionFilter, onChange: (change: Change) => void): (change: Change) => void {
  let pending: Change | undefined;
  let isBusy = false;

  async function filtered(change: Change): Promise<Change> {
    return change.sessionIds?.length ? { ...change, sessionIds: await filter(change.sessionIds) } : change;
  }

  async function drain(): Promise<void> {
    isBusy = true;
    while (pending) {
      const taken = pending;
      pending = undefined;
      const change = await filtered(taken).catch(() => EVERYTHING);
      if (change.other || change.sessionIds?.length !== 0) onChange(change);
      await sleep(LOOK_UP_GAP_MS);
    }
    isBusy = false;
  }

  return (change) => {
    pending = combine(pending, change);
    if (!isBusy) void drain();
  };
}
