import type { Db } from '@/db/database';
import { lockStale, repriceSessions } from '@/lib/costs/store/reprice';
import { workOnSessions } from './set-aside/sessions';

/** Each step is short, so that ingest and pages can run in between. It returns no ids when nothing is left. */
export async function repriceStep(db: Db, now: number): Promise<string[]> {
  return (await workOnSessions(db, { step: 'reprice', lock: lockStale, apply: repriceSessions }, now)).changed;
}
