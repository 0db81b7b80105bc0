import { z } from 'zod';
import { SECOND } from '@/lib/base/time';
import { defineMessageType } from '../channel-type';
import { httpRequest, httpUrl, outcomeOf } from '../http-client';
import type { Entry } from '../message';

/** Teams reads a `TextBlock` as Markdown but not a `TextRun`, in which only `{{…}}` is special. */
const text = (words: string, style?: object): object => ({
  type: 'RichTextBlock',
  inlines: [{ type: 'TextRun', text: words.replaceAll('{{', '{\u200b{'), ...style }],
});

const link = (url: string, title: string): object => ({
  type: 'ActionSet',
  actions: [{ type: 'Action.OpenUrl', title, url }],
});

const elementsOf = ({ heading, lines, url, isGoodNews }: Entry): object[] => [
  text(heading, { weight: 'Bolder', color: isGoodNews ? 'Good' : 'Attention' }),
  ...lines.map((words) => text(words)),
  link(url, 'Open in Runvigil'),
];

export const teams = defineMessageType({
  name: 'teams',
  label: 'Teams',
  fields: { url: { label: 'Workflow webhook', example: 'https://…', secret: true } },
  target: z.strictObject({ url: httpUrl }),
  minIntervalMs: SECOND / 4,

  async post({ url }, { entries, rest }, context) {
    const content = {
      $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
      type: 'AdaptiveCard',
      version: '1.4',
      body: [...entries.flatMap(elementsOf), ...(rest ? [link(rest.url, rest.text)] : [])],
    };
    const body = {
      type: 'message',
      attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
    };
    return outcomeOf(await httpRequest(url, JSON.stringify(body), context));
  },
});
