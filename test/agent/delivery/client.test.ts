import { expect, test } from 'vitest';
import { delayAfter } from '@/agent/delivery/backoff';
import { Client, httpTransport } from '@/agent/delivery/client';
import { failureOf } from '@/agent/delivery/failure';
import { Spool } from '@/agent/delivery/spool';
import { eventsOf, fileOf, HOST, sourceOf, T0 } from '../../support/feed';
import { call, toolResult } from '../../support/messages';
import { startReceiver } from '../../support/receiver';
import { recording } from '../../support/recordings';
import { scratch } from '../../support/scope';

const clientOf = ({ url }, refused) =>
  new Client(
    httpTransport(() => ({ url, token: 'token' })),
    () => HOST,
    refused,
  );
const refusingOver = (limit) =>
  startReceiver((response, _batch, text) => text.length > limit && response.writeHead(413).end());

test('a batch refused as too large is split, in order, and only its last part ends the source', async () => {
  const receiver = await refusingOver(4000);
  const part = fileOf(recording('2.1.358/tools').stream);
  expect((await clientOf(receiver).send([part])).accepted).toBe(part.events.length);
  expect(receiver.events().map(({ key }) => key)).toEqual(part.events.map(({ key }) => key));
  expect(receiver.batches.findIndex(({ parts }) => parts[0].source.ended)).toBe(receiver.batches.length - 1);
});

test('a single event that is too large goes without its content', async () => {
  const receiver = await refusingOver(4000);
  await clientOf(receiver).send([
    { source: sourceOf(), events: eventsOf([call('t1', 'Read'), toolResult('t1', 'text '.repeat(6000))]) },
  ]);
  expect(receiver.events()).toMatchObject([{ content: {} }, { withheld: 'spool', meta: { results: [{ id: 't1' }] } }]);
});

test('nothing is set aside when the server refuses even an empty batch', async () => {
  const receiver = await startReceiver((response) => response.writeHead(400).end());
  const refused = new Spool(scratch(), 2 ** 20, 'refused');
  const sending = clientOf(receiver, refused).send([fileOf(recording('2.1.358/tools').stream)]);
  await expect(sending).rejects.toMatchObject({ kind: 'refused' });
  expect(refused.list()).toEqual([]);
});

test('waits double up to a limit, and are spread by jitter', () => {
  const waits = (random) => [1, 2, 3, 50].map((failures) => delayAfter(failures, undefined, () => random));
  expect(waits(0)).toEqual([125, 250, 500, 7500]);
  expect(waits(1)).toEqual([250, 500, 1000, 15_000]);
});

test.each(['20', new Date(T0 + 20_000).toUTCString()])('Retry-After: %s is waited out', (header) => {
  const failure = failureOf('url', { status: 429, headers: { 'retry-after': header }, text: '' }, T0);
  expect(delayAfter(1, failure, () => 0)).toBe(20_125);
});
