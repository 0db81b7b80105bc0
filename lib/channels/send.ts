import { randomUUID } from 'node:crypto';
import { AppError } from '@/lib/base/errors';
import { SECOND, toIso } from '@/lib/base/time';
import type { DeliveryContext, Notification, Notifications, Target } from './channel-type';
import type { DigestNotification } from './digest';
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
async function attempt(sender: Sender, deliver: (context: DeliveryContext) => Promise<Outcome>): Promise<Outcome> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, ATTEMPT_TIMEOUT_MS);
  sender.signal?.addEventListener('abort', abort);
  try {
    const context = { allowsPrivate: sender.allowsPrivate, now: sender.now(), signal: controller.signal };
    return await deliver(context);
  } catch (error) {
    return outcomeOfError(controller.signal.aborted ? { code: 'ABORT_ERR' } : error);
  } finally {
    clearTimeout(timer);
    sender.signal?.removeEventListener('abort', abort);
  }
}

type Destination = { type: string; target: Target };

export const send = ({ type, target }: Destination, notifications: Notifications, sender: Sender): Promise<Outcome> =>
  attempt(sender, (context) => channelTypeOf(type).send(target, notifications, context));

export function sendDigest(
  { type, target }: Destination,
  digest: DigestNotification,
  sender: Sender,
): Promise<Outcome> {
  const { sendDigest: deliver } = channelTypeOf(type);
  if (!deliver) throw new AppError('invalid_request', `A ${type} channel cannot carry a digest.`);
  return attempt(sender, (context) => deliver(target, digest, context));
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
