import { z } from 'zod';
import { firstLine } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import { fields, parseJson } from '@/lib/stream/raw';
import { defineMessageType } from '../channel-type';
import { boundedWait, httpRequest, httpUrl, outcomeOf } from '../http-client';
import type { Entry, Message } from '../message';

const MAX_TITLE_LENGTH = 256;
const MAX_LENGTH_ALONE = 4096;

/** Five embeds of this length and their titles stay within Discord's limit of 6,000 characters for a message. */
const MAX_LENGTH_AMONG_SEVERAL = 900;
const RED = 0xc22a2a;
const GREEN = 0x14753f;

const escaped = (text: string): string =>
  text.replace(/[\\*_~`|<>[\]#]|^[-+]|^\d+\./gm, (mark) => mark.replace(/\D/, '\\$&'));

/** Discord refuses a message with a link to a host that has no dot, and shows only the first of embeds that share a link. */
const canLink = (url: string, earlier: Entry[]): boolean =>
  /\.\w/.test(new URL(url).hostname) && !earlier.some((entry) => entry.url === url);

/** An address that cannot be the title's link ends the description instead. */
function embedOf({ heading, lines, url, isGoodNews }: Entry, index: number, all: Entry[]): object {
  const isLinked = canLink(url, all.slice(0, index));
  const limit = all.length > 1 ? MAX_LENGTH_AMONG_SEVERAL : MAX_LENGTH_ALONE;
  const address = isLinked ? '' : `\n${url}`.slice(0, limit);
  return {
    title: firstLine(escaped(heading), MAX_TITLE_LENGTH),
    description:
      escaped(lines.join('\n'))
        .slice(0, limit - address.length)
        .toWellFormed() + address,
    url: isLinked ? url : undefined,
    color: isGoodNews ? GREEN : RED,
  };
}

const restEmbedOf = ({ text, url }: NonNullable<Message['rest']>): object =>
  canLink(url, []) ? { title: text, url } : { title: text, description: url };

export const discord = defineMessageType({
  name: 'discord',
  label: 'Discord',
  fields: { url: { label: 'Webhook', example: 'https://discord.com/api/webhooks/…', secret: true } },
  target: z.strictObject({ url: httpUrl }),
  minIntervalMs: 2 * SECOND,

  async post(target, { title, entries, rest }, context) {
    const url = new URL(target.url);
    // Without `wait`, Discord reports success even if it could not save the message.
    url.searchParams.set('wait', 'true');
    const body = {
      content: entries.length > 1 ? title : undefined,
      embeds: [...entries.map(embedOf), ...(rest ? [restEmbedOf(rest)] : [])],
      allowed_mentions: { parse: [] },
    };
    const reply = await httpRequest(url, JSON.stringify(body), context);
    const waitMs = boundedWait(Number(fields(parseJson(reply.text)).retry_after) * SECOND);
    // Discord blocks an address that makes too many refused requests, so a bad token also switches the channel off.
    return outcomeOf({ ...reply, retryAfterMs: waitMs ?? reply.retryAfterMs }, [401, 403, 404]);
  },
});
