import { setMaxListeners } from 'node:events';
import { and, inArray } from 'drizzle-orm';
import { isAnyOf } from '@/db/bulk';
import { isDatabaseUnavailable } from '@/db/failure';
import { channels } from '@/db/schema/alerts';
import { MINUTE, SECOND } from '@/lib/base/time';
import { channelsWithWork, sendNext } from '@/lib/channels/outbox';
import { HEARTBEAT_TYPE_NAMES } from '@/lib/channels/types';
import { listProblems } from '../problems';
import type { LoopContext } from './context';

/** How long shutdown waits for a message that is being sent. A message that is cut off may arrive twice. */
const STOP_GRACE_MS = 3 * SECOND;

/** A channel is tried again well within this time, so a failure that lasts is renewed before it is forgotten. */
const FAILURE_LASTS_MS = MINUTE;

/** A server that cannot list its problems is broken too, but must still send alerts. */
const isBroken = (context: LoopContext): Promise<boolean> =>
  listProblems(context).then(
    (problems) => problems.some(({ severity }) => severity !== 'warning'),
    () => true,
  );

/** Returns the channels to serve now. The heartbeat stops while the server is broken, so that a monitor notices. */
async function dueChannels(context: LoopContext): Promise<string[]> {
  const { db, now } = context;
  const ids = await channelsWithWork(db, now());
  if (ids.length === 0) return [];
  const heartbeats = await db
    .select({ id: channels.id })
    .from(channels)
    .where(and(isAnyOf(channels.id, ids), inArray(channels.type, HEARTBEAT_TYPE_NAMES)));
  const isWithheld = heartbeats.length > 0 && (await isBroken(context));
  return isWithheld ? ids.filter((id) => !heartbeats.some((heartbeat) => heartbeat.id === id)) : ids;
}

/** Sends what is in the outbox. Each channel is served separately, so that a dead one delays no other. */
export class Dispatcher {
  private readonly rounds = new Map<string, Promise<void>>();
  private readonly failures = new Map<string, { at: number; error: unknown }>();
  private readonly aborter = new AbortController();
  private isStopping = false;

  constructor(private readonly context: LoopContext) {
    setMaxListeners(0, this.aborter.signal);
  }

  /**
   * Starts sending whatever is due, and does not wait for it to finish. It throws if the server itself has recently
   * failed to send to a channel. A service that refuses a message is no such failure.
   */
  async dispatchDue(): Promise<void> {
    for (const id of await dueChannels(this.context)) {
      if (this.rounds.has(id)) continue;
      const round = this.serve(id)
        .then(() => void this.failures.delete(id))
        .catch((error: unknown) => this.noteFailure(id, error))
        .finally(() => this.rounds.delete(id));
      this.rounds.set(id, round);
    }
    for (const { at, error } of this.failures.values()) if (this.context.now() - at < FAILURE_LASTS_MS) throw error;
  }

  async stop(): Promise<void> {
    this.isStopping = true;
    const timer = setTimeout(() => this.aborter.abort(), STOP_GRACE_MS);
    await Promise.all(this.rounds.values());
    clearTimeout(timer);
  }

  private noteFailure(channelId: string, error: unknown): void {
    this.context.log.failure('Sending an alert', error);
    if (!isDatabaseUnavailable(error)) this.failures.set(channelId, { at: this.context.now(), error });
  }

  private async serve(channelId: string): Promise<void> {
    const { db, bus } = this.context;
    const sender = { ...this.context.sender, signal: this.aborter.signal };
    while (!this.isStopping && (await sendNext(db, channelId, sender))) await bus.publishOther();
  }
}
