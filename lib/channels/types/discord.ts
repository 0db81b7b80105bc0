import { z } from 'zod';
import { firstLine } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import { fields, parseJson } from '@/lib/stream/raw';
import { defineChannelType } from '../channel-type';
import { boundedWait, call, httpUrl, outcomeOf } from '../http-client';
import { type Entry, messageOf } from '../message';

const MAX_TITLE_LENGTH = 256;

/** With their titles, five embeds of this length stay within the 6,000 characters that all may have together. */
const MAX_LENGTH_AMONG_SEVERAL = 900;
const RED = 0xc22a2a;
const GREEN = 0x14753f;

const escaped = (text: string): string =>
  text.replace(/[\\*_~`|<>[\]#]|^[-+]|^\d+\./gm, (mark) => mark.replace(/\D/, '\\$&'));

function embedOf({ heading, lines, url, isGoodNews }: Entry, _index: number, all: Entry[]): object {
  const description = escaped(lines.join('\n'));
  return {
    title: firstLine(escaped(heading), MAX_TITLE_LENGTH),
    description: all.length > 1 ? description.slice(0, MAX_LENGTH_AMONG_SEVERAL).toWellFormed() : description,
    url,
    color: isGoodNews ? GREEN : RED,
  };
}

export const discord = defineChannelType({
  name: 'discord',
  label: 'Discord',
  fields: { url: { label: 'Webhook', example: 'https://discord.com/api/webhooks/…', secret: true } },
  target: z.strictObject({ url: httpUrl }),
  minIntervalMs: 2 * SECOND,

  async send(target, notifications, context) {
    const { title, entries, rest } = messageOf(notifications);
    const url = new URL(target.url);
    // Without it, a message that could not be saved gives no error.
    url.searchParams.set('wait', 'true');
    const body = {
      content: entries.length > 1 ? title : undefined,
      embeds: [...entries.map(embedOf), ...(rest ? [{ title: rest.text, url: rest.url }] : [])],
      allowed_mentions: { parse: [] },
    };
    const reply = await call(url, JSON.stringify(body), context);
    const waitMs = boundedWait(Number(fields(parseJson(reply.text)).retry_after) * SECOND);
    // Too many refused requests get the server's address blocked, so a bad token ends the channel too.
    return outcomeOf({ ...reply, retryAfterMs: waitMs ?? reply.retryAfterMs }, [401, 403, 404]);
  },
});
