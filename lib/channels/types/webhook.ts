import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import type { Alert } from '@/lib/alerts/present';
import { firstLine } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import { type DeliveryContext, defineChannelType, type Notification } from '../channel-type';
import { newSigningSecret } from '../defaults';
import { httpRequest, httpUrl, outcomeOf } from '../http-client';
import type { Outcome } from '../outcome';

const PAYLOAD_VERSION = 1;

/** With the other fields, three lists of this size and a short one of jobs keep a body under 20 kB. */
const MAX_LIST_BYTES = 3500;
const MAX_JOBS_BYTES = 1600;
const MAX_TEXT_LENGTH = 600;

function shortened<Item>(items: Item[], maxBytes = MAX_LIST_BYTES): Item[] {
  let bytes = 0;
  return items.filter((item) => {
    bytes += Buffer.byteLength(JSON.stringify(item)) + 1;
    return bytes <= maxBytes;
  });
}

/** A late `firing` message describes the alert as firing, even if it has resolved since. */
function dataOf({ type, alert }: Notification): Alert {
  const { sessionIds, projects, hosts, jobs } = alert;
  return {
    ...alert,
    ...(type === 'firing' && alert.state === 'resolved' && { state: 'firing', resolvedAt: null, ending: null }),
    summary: firstLine(alert.summary, MAX_TEXT_LENGTH),
    what: firstLine(alert.what, MAX_TEXT_LENGTH),
    where: firstLine(alert.where, MAX_TEXT_LENGTH),
    sessionIds: shortened(sessionIds),
    projects: shortened(projects),
    hosts: shortened(hosts),
    jobs: shortened(jobs, MAX_JOBS_BYTES),
  };
}

async function post(
  { url, secret }: { url: string; secret: string },
  id: string,
  payload: object,
  context: DeliveryContext,
): Promise<Outcome> {
  const body = JSON.stringify({ version: PAYLOAD_VERSION, ...payload });
  const reply = await httpRequest(url, body, context, {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(context.now / SECOND)),
    'webhook-signature': new Webhook(secret).sign(id, new Date(context.now), body),
  });
  // Standard Webhooks asks for a retry after any status but a 2xx or a 410.
  const outcome = outcomeOf(reply, [410]);
  return outcome.kind === 'refused' ? { ...outcome, kind: 'retry' } : outcome;
}

export const webhook = defineChannelType({
  name: 'webhook',
  label: 'Webhook',
  fields: {
    url: { label: 'Address', example: 'https://example.com/hooks/runvigil', secret: true },
    secret: { label: 'Signing secret', secret: true, optional: true, isSigningSecret: true },
  },
  target: z.strictObject({
    url: httpUrl,
    secret: z
      .string()
      .refine(
        (secret) => /^whsec_.{32,88}$/.test(secret) && z.base64().safeParse(secret.slice('whsec_'.length)).success,
        'must be whsec_ and then 24 to 64 bytes in base64',
      )
      .default(newSigningSecret),
  }),
  minIntervalMs: 0,
  tracksAlerts: true,

  send(target, [notification], context) {
    const { id, type, reason, alert } = notification;
    const timestamp = (type === 'resolved' && alert.resolvedAt) || alert.firedAt;
    return post(target, id, { type: `alert.${type}`, reason, timestamp, data: dataOf(notification) }, context);
  },

  sendDigest(target, { id, digest }, context) {
    const data = { ...digest, projects: shortened(digest.projects) };
    return post(target, id, { type: 'digest.weekly', timestamp: digest.to, data }, context);
  },
});
