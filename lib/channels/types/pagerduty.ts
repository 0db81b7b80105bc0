import { z } from 'zod';
import { ruleOf } from '@/lib/alerts/rules';
import { MINUTE } from '@/lib/base/time';
import { defineChannelType, type Notification } from '../channel-type';
import { httpRequest, httpUrl, outcomeOf } from '../http-client';
import { toSafeLine } from '../message';
import type { Outcome } from '../outcome';

const MAX_SUMMARY_LENGTH = 1024;
const WAIT_WHEN_THROTTLED_MS = 3 * MINUTE;

function triggerOf({ type, alert }: Notification): object {
  const { kind, severity, summary, where, advice, since, url, eventUrl } = alert;
  return {
    event_action: 'trigger',
    payload: {
      summary: toSafeLine(`${type === 'test' ? 'Test' : ruleOf(kind).label}: ${summary}`, MAX_SUMMARY_LENGTH),
      source: toSafeLine(where, 255),
      severity,
      class: type === 'test' ? type : kind,
      timestamp: since,
      custom_details: { advice },
    },
    client: 'Runvigil',
    client_url: url,
    links: [{ href: eventUrl ?? url, text: 'Open in Runvigil' }],
  };
}

export const pagerduty = defineChannelType({
  name: 'pagerduty',
  label: 'PagerDuty',
  fields: {
    routingKey: { label: 'Integration key (Events API v2)', secret: true },
    url: {
      label: 'Address, if not the usual one',
      example: 'https://events.pagerduty.com/v2/enqueue',
      secret: true,
      optional: true,
    },
  },
  target: z.strictObject({
    url: httpUrl.default('https://events.pagerduty.com/v2/enqueue'),
    routingKey: z.string().trim().min(1).max(100),
  }),
  minIntervalMs: 0,
  tracksAlerts: true,

  async send({ url, routingKey }, [notification], context) {
    const post = async (event: object): Promise<Outcome> => {
      const reply = await httpRequest(
        url,
        JSON.stringify({ routing_key: routingKey, dedup_key: notification.alert.id, ...event }),
        context,
      );
      return outcomeOf({
        ...reply,
        retryAfterMs: reply.retryAfterMs ?? (reply.status === 429 ? WAIT_WHEN_THROTTLED_MS : undefined),
      });
    };
    if (notification.type === 'resolved') return post({ event_action: 'resolve' });
    const outcome = await post(triggerOf(notification));
    return notification.type === 'test' && outcome.kind === 'sent' ? post({ event_action: 'resolve' }) : outcome;
  },
});
