import { MINUTE } from '@/lib/base/time';
import { HEARTBEAT_MS } from '@/lib/wire/limits';

/** A host or a source that has sent nothing for this long is offline. */
export const OFFLINE_AFTER_MS = 9 * HEARTBEAT_MS;

/** A command whose agent has sent nothing for this long is lost. */
export const PROCESS_LOST_AFTER_MS = 5 * MINUTE;

export interface ServerTime {
  now: number;
  /** When the server last started or woke up. An agent's silence before then does not count against it. */
  listeningSince: number;
}
