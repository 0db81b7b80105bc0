import { z } from 'zod';
import { firstLine } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import { fields, parseJson } from '@/lib/stream/raw';
import { defineChannelType } from '../channel-type';
import { boundedWait, httpRequest, httpUrl, outcomeOf } from '../http-client';
import { type Entry, messageOf } from '../message';

const MAX_TITLE_LENGTH = 256;

/** Five embeds of this length and their titles stay within Discord's limit of 6,000 characters for a message. */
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
    // Without `wait`, Discord reports success even if it could not save the message.
    url.searchParams.set('wait', 'true');
    const body = {
      content: entries.length > 1 ? title : undefined,
      embeds: [...entries.map(embedOf), ...(rest ? [{ title: rest.text, url: rest.url }] : [])],
      allowed_mentions: { parse: [] },
    };
    const reply = await httpRequest(url, JSON.stringify(body), context);
    const waitMs = boundedWait(Number(fields(parseJson(reply.text)).retry_after) * SECOND);
    // Discord blocks an address that makes too many refused requests, so a bad token also switches the channel off.
    return outcomeOf({ ...reply, retryAfterMs: waitMs ?? reply.retryAfterMs }, [401, 403, 404]);
  },
});
