import { hash } from 'node:crypto';
import { insertRows } from '@/db/bulk';
import { pack } from '@/db/chunks';
import type { Db } from '@/db/database';
import { searchTexts } from '@/db/schema/events';
import { chunksOf, mergeBy } from '@/lib/base/collections';
import { subjectOfCall } from '@/lib/stream/tool-input';
import type { Content } from '@/lib/wire/event';
import type { ReceivedEvent } from '../event';
import { bySessionAndHour } from './content-chunks';
import { wordsOf } from './words';

/** Only an excerpt is indexed, because indexing whole events would cost several times what storing them does. */
const MAX_LENGTH = 400;

/** The index finds rows, so fuller rows would make it find more that do not match. */
const EXCERPTS_IN_ROW = 64;

/** Keeps both ends of a long text, because an error's cause is as often at its end as at its start. */
const shortened = (text: string): string =>
  text.length <= MAX_LENGTH ? text : `${text.slice(0, MAX_LENGTH / 2)} … ${text.slice(-MAX_LENGTH / 2)}`.toWellFormed();

/** Returns the texts that can be searched for: titles, prompts, the subject of each tool call, and errors. */
function textsOf({ meta, subagent }: ReceivedEvent['event'], content: Content): (string | undefined)[] {
  switch (meta.kind) {
    case 'title':
    case 'launch':
    case 'control':
      return [content.text];
    case 'assistant':
      return meta.error ? [content.text] : (content.inputs ?? []).map(({ input }) => subjectOfCall(input));
    case 'user':
      if (meta.role === 'prompt') return subagent ? [] : [content.text];
      return (content.outputs ?? []).map(({ id, text }) =>
        meta.results.some((result) => result.id === id && result.isError) ? text : undefined,
      );
    case 'result':
      return meta.isError || meta.subtype !== 'success' ? [content.text] : [];
    case 'exit':
      return meta.code === 0 ? [] : [content.text];
    default:
      return [];
  }
}

export interface Excerpt {
  eventKey: string;
  text: string;
}

export interface StoredExcerpt extends Excerpt {
  sessionId: string;
  storedAt: number;
}

/** This stands between the words of two excerpts in one row. */
export const SEPARATOR = ' | ';

async function rowOf(excerpts: StoredExcerpt[], isPacked: boolean): Promise<(typeof searchTexts.$inferSelect)[]> {
  const worded = excerpts
    .map(({ eventKey, text }) => ({ excerpt: { eventKey, text }, words: wordsOf(text).join(' ') }))
    .filter(({ words }) => words);
  const [first, ...others] = worded.map(({ excerpt }) => excerpt);
  if (!first) return [];
  const texts = excerpts.map(({ text }) => text);
  return [
    {
      sessionId: excerpts[0]?.sessionId as string,
      hash: hash('md5', isPacked ? JSON.stringify(texts) : first.text, 'base64url'),
      ...first,
      others: isPacked ? await pack(others) : null,
      words: worded.map(({ words }) => words).join(SEPARATOR),
      storedAt: Math.max(...excerpts.map(({ storedAt }) => storedAt)),
    },
  ];
}

/** Stores the excerpts of a session that `packs` together, and others in a row each. A text that repeats is left out. */
export async function storeExcerpts(
  tx: Db,
  excerpts: StoredExcerpt[],
  packs: (sessionId: string) => boolean,
): Promise<void> {
  const rows = bySessionAndHour(excerpts).flatMap((own) => {
    const isPacked = packs(own[0]?.sessionId as string);
    const distinct = mergeBy(
      own,
      ({ text }) => text,
      (first) => first,
    );
    return chunksOf(distinct, isPacked ? EXCERPTS_IN_ROW : 1).map((some) => rowOf(some, isPacked));
  });
  await insertRows(tx, searchTexts, (await Promise.all(rows)).flat(), { on: ['sessionId', 'hash'] });
}

/** Indexes the events' texts for search. */
export function storeSearchTexts(
  tx: Db,
  received: ReceivedEvent[],
  packs: (sessionId: string) => boolean,
  now: number,
): Promise<void> {
  const excerpts: StoredExcerpt[] = [];
  for (const { sessionId, event, content } of received)
    for (const whole of content ? textsOf(event, content) : [])
      if (whole) excerpts.push({ sessionId, eventKey: event.key, text: shortened(whole), storedAt: now });
  return storeExcerpts(tx, excerpts, packs);
}
