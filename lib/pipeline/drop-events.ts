import type { Db } from '@/db/database';
import { DAY } from '@/lib/base/time';
import { dropEventsOf, lockDroppable } from '@/lib/retention/drop-events';
import { retentionOf } from '@/lib/retention/setting';
import { loadSettings } from '@/lib/settings/store';
import { workOnSessions } from './set-aside/sessions';

/** Drops the events of a few old sessions. It returns no ids when none is left. */
export async function dropEventsStep(db: Db, now: number): Promise<string[]> {
  const { eventDays } = retentionOf(await loadSettings(db));
  if (eventDays === null) return [];
  const cutOff = now - eventDays * DAY;
  const { changed } = await workOnSessions(
    db,
    {
      step: 'compact',
      lock: (tx, among) => lockDroppable(tx, cutOff, among),
      apply: (tx, rows) => dropEventsOf(tx, rows, cutOff),
    },
    now,
  );
  return changed;
}
