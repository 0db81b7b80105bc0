import type { Db } from '@/db/database';
import type { Log } from '@/lib/base/log';
import type { Sender } from '@/lib/channels/send';

/** What the background loops need from the server. */
export interface LoopContext {
  db: Db;
  log: Log;
  /** Tells open pages that some sessions, or anything else, have changed. */
  bus: { publish(sessionIds: string[]): Promise<void>; publishOther(): Promise<void> };
  metrics: { recordReview(at: number): void };
  sender: Sender;
  now(): number;
  /** The time since which the server could hear agents without a break. The review loop moves it after a gap. */
  listeningSince: number;
}
