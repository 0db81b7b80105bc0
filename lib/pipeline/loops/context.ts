import type { Db } from '@/db/database';
import type { Log } from '@/lib/base/log';
import type { Sender } from '@/lib/channels/send';
import type { ServerTime } from '@/lib/hosts/presence';
import type { Availability } from '../availability';

/** What the background loops need from the server. */
export interface LoopContext {
  db: Db;
  log: Log;
  /** Tells open pages that some sessions, or anything else, have changed. */
  bus: { publish(sessionIds: string[]): Promise<void>; publishOther(): Promise<void> };
  sender: Sender;
  availability: Availability;
  now(): number;
}

export function serverTimeOf({ now, availability }: Pick<LoopContext, 'now' | 'availability'>): ServerTime {
  return { now: now(), listeningSince: availability.listeningSince };
}
