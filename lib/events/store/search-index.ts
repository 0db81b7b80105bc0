import { createHash } from 'node:crypto';
import { insertRows } from '@/db/bulk';
import type { Db } from '@/db/database';
import { searchTexts } from '@/db/schema/events';
import { subjectOfCall } from '@/lib/stream/tool-input';
import type { Content } from '@/lib/wire/event';
import type { ReceivedEvent } from '../event';
import { wordsOf } from './words';

/** Only an excerpt is indexed, because indexing whole events would cost several times what storing them does. */
const MAX_LENGTH = 400;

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

/** Indexes the events' texts for search. A text that a session repeats is stored once. */
export async function storeSearchTexts(tx: Db, received: ReceivedEvent[], now: number): Promise<void> {
  const rows = received.flatMap(({ sessionId, event, content }) =>
    (content ? textsOf(event, content) : []).flatMap((whole) => {
      const text = shortened(whole ?? '');
      const words = wordsOf(text).join(' ');
      return words
        ? {
            sessionId,
            hash: createHash('md5').update(text).digest('base64url'),
            eventKey: event.key,
            text,
            words,
            storedAt: now,
          }
        : [];
    }),
  );
  await insertRows(tx, searchTexts, rows, { on: ['sessionId', 'hash'] });
}
