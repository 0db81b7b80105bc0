import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withChunk } from '@/app/(dashboard)/sessions/[id]/transcript/drafts';
import { PartialTextBuffer } from '@/lib/stream/partial-text';
import { partial, typed, typingBegins } from '../../support/messages';
import { recording } from '../../support/recordings';

function chunksOf(messages, patterns = []) {
  const partialText = new PartialTextBuffer(patterns);
  return messages.flatMap((message) => (partialText.read(message) ? partialText.take() : []));
}

test('the chunks of a recording add up to its final texts', () => {
  const { stream } = recording('2.1.358/partial');
  const final = stream.flatMap((message) =>
    message.type === 'assistant' ? message.message.content.flatMap((block) => block.text ?? block.thinking ?? []) : [],
  );
  expect(
    chunksOf(stream)
      .reduce(withChunk, [])
      .map(({ text }) => text),
  ).toEqual(final.slice(-6));
});

test('no part of a secret is shown, however it is typed', () => {
  const text = `Use ghp_${'Q'.repeat(36)} and DB_PASSWORD=QQhunter22 for ticket QQ 77 now.\nDone.`;
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
    fc.boolean(),
    (sizes, hasPattern) => {
      const deltas = [];
      for (let at = 0; at < text.length; at += deltas.at(-1).length)
        deltas.push(text.slice(at, at + sizes[deltas.length % sizes.length]));
      const chunks = chunksOf(
        [...typingBegins('m'), ...deltas.map(typed), partial({ type: 'content_block_stop' })],
        hasPattern ? [/QQ \d+/g] : [],
      );
      expect(chunks.map((chunk) => chunk.text).join()).not.toMatch(hasPattern ? /Q/ : /_Q|=Q/);
      expect(chunks.at(-1).text).toMatch(/Done\.$/);
    },
  );
  fc.assert(property, { seed: 3, numRuns: 50 });
});

test('a long text comes in overlapping chunks, and a reader who joins late gets its end', () => {
  const words = Array.from({ length: 900 }, (_, index) => `😀${index} `);
  const chunks = chunksOf([...typingBegins('m'), ...words.map(typed)]);
  expect(chunks.filter((_, index) => index % 50 === 49).reduce(withChunk, [])).toMatchObject([
    { offset: 0, text: words.join('') },
  ]);
  expect(words.join('').endsWith(withChunk([], chunks.at(-1))[0].text)).toBe(true);
  expect(chunks.every(({ text }) => text.length <= 1500 && text.isWellFormed())).toBe(true);
});
