import { randomUUID } from 'node:crypto';
import { AppError } from '@/lib/base/errors';
import { SECOND, toIso } from '@/lib/base/time';
import type { DeliveryContext, Notification, Notifications, Target } from './channel-type';
import type { DigestNotification } from './digest';
import type { Keyring } from './encryption';
import { type Outcome, outcomeOfError } from './outcome';
import { readTarget, type StoredChannel } from './stored-target';
import { channelTypeOf } from './types';

export interface Sender {
  publicUrl: string;
  allowsPrivate: boolean;
  keys: Keyring;
  now(): number;
  /** Aborts the attempts that are in progress. */
  signal?: AbortSignal;
}

export const ATTEMPT_TIMEOUT_MS = 15 * SECOND;

/** Makes one attempt. It never throws, because an error is returned as an outcome. */
async function attempt(
  channel: StoredChannel,
  sender: Sender,
  deliver: (target: Target, context: DeliveryContext) => Promise<Outcome>,
): Promise<Outcome> {
  const target = readTarget(channel, sender.keys);
  // The message waits, because the server may be started again with the right key.
  if (!target) return { kind: 'retry', result: 'The server lacks the key to its secrets' };
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, ATTEMPT_TIMEOUT_MS);
  sender.signal?.addEventListener('abort', abort);
  try {
    const context = { allowsPrivate: sender.allowsPrivate, now: sender.now(), signal: controller.signal };
    return await deliver(target, context);
  } catch (error) {
    return outcomeOfError(controller.signal.aborted ? { code: 'ABORT_ERR' } : error);
  } finally {
    clearTimeout(timer);
    sender.signal?.removeEventListener('abort', abort);
  }
}

export const send = (channel: StoredChannel, notifications: Notifications, sender: Sender): Promise<Outcome> =>
  attempt(channel, sender, (target, context) => channelTypeOf(channel.type).send(target, notifications, context));

export function sendDigest(channel: StoredChannel, digest: DigestNotification, sender: Sender): Promise<Outcome> {
  const { sendDigest: deliver } = channelTypeOf(channel.type);
  if (!deliver) throw new AppError('invalid_request', `A ${channel.type} channel cannot carry a digest.`);
  return attempt(channel, sender, (target, context) => deliver(target, digest, context));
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
      jobs: [],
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
