import { z } from 'zod';
import { SECOND } from '@/lib/base/time';
import { defineMessageType } from '../channel-type';
import { httpRequest, httpUrl, outcomeOf } from '../http-client';
import { plainTextOf } from '../message';

/** ntfy turns a message that reaches its limit of 4,096 bytes into an attachment. */
const MAX_BYTES = 4095;
const PRIORITIES = { info: 2, warning: 3, critical: 4 };
const TOPIC = /\/([\w-]{1,64})\/?$/;

function truncateToMaxBytes(text: string): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_BYTES));
  return text.slice(0, read);
}

export const ntfy = defineMessageType({
  name: 'ntfy',
  label: 'ntfy',
  fields: {
    url: { label: 'Topic', example: 'https://ntfy.sh/your-topic', secret: true },
    token: { label: 'Access token', secret: true, optional: true },
  },
  target: z.strictObject({
    url: httpUrl.refine(
      (url) => URL.canParse(url) && TOPIC.test(new URL(url).pathname),
      'must end in the topic’s name',
    ),
    token: z
      .string()
      .trim()
      .regex(/^[\x21-\x7e]{1,500}$/, 'must be printable ASCII with no spaces')
      .optional(),
  }),
  minIntervalMs: 5 * SECOND,

  async post({ url, token }, message, context) {
    // ntfy takes JSON only at its root URL. Its other format would put session text in headers.
    const root = new URL(url);
    const topic = TOPIC.exec(root.pathname)?.[1];
    root.pathname = root.pathname.replace(TOPIC, '/');
    const body = {
      topic,
      title: message.title,
      message: truncateToMaxBytes(plainTextOf(message)),
      priority: PRIORITIES[message.severity],
      click: message.rest?.url ?? message.entries[0]?.url,
    };
    return outcomeOf(
      await httpRequest(root, JSON.stringify(body), context, token ? { authorization: `Bearer ${token}` } : {}),
    );
  },
});
