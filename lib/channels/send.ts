import { randomUUID } from 'node:crypto';
import { SECOND, toIso } from '@/lib/base/time';
import type { Notification, Notifications, Target } from './channel-type';
import { type Outcome, outcomeOfError } from './outcome';
import { channelTypeOf } from './types';

export interface Sender {
  publicUrl: string;
  allowsPrivate: boolean;
  now(): number;
  /** Aborts the attempts that are in progress. */
  signal?: AbortSignal;
}

export const ATTEMPT_TIMEOUT_MS = 15 * SECOND;

/** Makes one attempt. It never throws, because an error is returned as an outcome. */
export async function send(
  channel: { type: string; target: Target },
  notifications: Notifications,
  sender: Sender,
): Promise<Outcome> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, ATTEMPT_TIMEOUT_MS);
  sender.signal?.addEventListener('abort', abort);
  try {
    const context = { allowsPrivate: sender.allowsPrivate, now: sender.now(), signal: controller.signal };
    return await channelTypeOf(channel.type).send(channel.target, notifications, context);
  } catch (error) {
    return outcomeOfError(controller.signal.aborted ? { code: 'ABORT_ERR' } : error);
  } finally {
    clearTimeout(timer);
    sender.signal?.removeEventListener('abort', abort);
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
      pid: null,
      since: at,
      firedAt: at,
      acknowledgedAt: null,
      clearsAt: null,
      resolvedAt: at,
      ending: null,
      url: `${publicUrl}/alerts`,
      eventUrl: null,
    },
  };
}
