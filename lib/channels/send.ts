import { randomUUID } from 'node:crypto';
import { SECOND, toIso } from '@/lib/base/time';
import type { Notification, Notifications, Target } from './channel-type';
import { type Outcome, outcomeOfError } from './outcome';
import { channelTypeOf } from './types';

export interface Sender {
  publicUrl: string;
  allowsPrivate: boolean;
  now(): number;
  /** Gives up the attempts that are under way. */
  signal?: AbortSignal;
}

export const ATTEMPT_WITHIN_MS = 15 * SECOND;

/** One attempt, which never throws. */
export async function send(
  channel: { type: string; target: Target },
  notifications: Notifications,
  sender: Sender,
): Promise<Outcome> {
  const limit = new AbortController();
  const giveUp = (): void => limit.abort();
  const timer = setTimeout(giveUp, ATTEMPT_WITHIN_MS);
  sender.signal?.addEventListener('abort', giveUp);
  try {
    const context = { allowsPrivate: sender.allowsPrivate, now: sender.now(), signal: limit.signal };
    return await channelTypeOf(channel.type).send(channel.target, notifications, context);
  } catch (error) {
    return outcomeOfError(limit.signal.aborted ? { code: 'ABORT_ERR' } : error);
  } finally {
    clearTimeout(timer);
    sender.signal?.removeEventListener('abort', giveUp);
  }
}

export function testNotification({ publicUrl, now }: Sender): Notification {
  const id = randomUUID();
  const what = 'This channel works';
  const at = toIso(now());
  return {
    id,
    type: 'test',
    alert: {
      id,
      kind: 'unhealthy',
      state: 'resolved',
      severity: 'info',
      silenced: false,
      summary: what,
      what,
      where: 'Runvigil',
      advice: 'Nothing needs doing.',
      sessionIds: [],
      sessionCount: 0,
      projects: [],
      hosts: [],
      since: at,
      firedAt: at,
      acknowledgedAt: null,
      resolvedAt: at,
      ending: null,
      url: `${publicUrl}/alerts`,
      eventUrl: null,
    },
  };
}
