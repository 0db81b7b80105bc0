import { z } from 'zod';
import { firstLine } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import { defineMessageType } from '../channel-type';
import { httpRequest, httpUrl, outcomeOf } from '../http-client';
import type { Entry } from '../message';

const MAX_HEADER_LENGTH = 150;
const MAX_SECTION_LENGTH = 3000;

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const plain = (text: string): object => ({ type: 'plain_text', text, emoji: false });

const link = (url: string, label: string): object => ({
  type: 'context',
  elements: [{ type: 'mrkdwn', text: `<${escaped(url)}|${label}>` }],
});

/** Slack decodes `&amp;`, `&lt;` and `&gt;` even in plain text, so those characters are escaped. */
function blocksOf({ heading, lines, url }: Entry): object[] {
  const body = escaped(lines.join('\n')).slice(0, MAX_SECTION_LENGTH).toWellFormed();
  return [
    { type: 'header', text: plain(firstLine(escaped(heading), MAX_HEADER_LENGTH)) },
    { type: 'section', text: plain(body) },
    link(url, 'Open in Runvigil'),
  ];
}

export const slack = defineMessageType({
  name: 'slack',
  label: 'Slack',
  fields: { url: { label: 'Incoming webhook', example: 'https://hooks.slack.com/services/…', secret: true } },
  target: z.strictObject({ url: httpUrl }),
  minIntervalMs: SECOND,

  async post({ url }, { title, entries, rest }, context) {
    const blocks = [...entries.flatMap(blocksOf), ...(rest ? [link(rest.url, rest.text)] : [])];
    const body = { text: escaped(title), mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks };
    const reply = await httpRequest(url, JSON.stringify(body), context);
    const outcome = outcomeOf(reply, [404, 410]);
    // Slack's errors are codes such as `channel_is_archived`, which are safe to show.
    const isCode = outcome.kind !== 'sent' && /^[a-z]+(?:_[a-z]+){1,6}$/.test(reply.text);
    return isCode ? { ...outcome, result: `${outcome.result} ${reply.text}` } : outcome;
  },
});
