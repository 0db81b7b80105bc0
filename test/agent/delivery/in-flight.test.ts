import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { InFlightBatches } from '@/agent/delivery/in-flight';

const batchOf = (sourceId, sessionId = `of ${sourceId}`) => [{ source: { id: sourceId }, events: [{ sessionId }] }];

function sender() {
  const sent = [];
  const inFlight = new InFlightBatches(() => new Promise((resolve, reject) => sent.push({ resolve, reject })));
  return { inFlight, sent };
}

test.each([
  ['a source', [batchOf('a', 'one')], batchOf('a', 'two')],
  ['a session', [batchOf('a', 'one')], batchOf('b', 'one')],
  ['the server with two others', [batchOf('a'), batchOf('b')], batchOf('c')],
])('a batch that would share %s waits for a receipt', async (_what, earlier, next) => {
  const { inFlight, sent } = sender();
  for (const batch of earlier) await inFlight.add(batch);
  const adding = inFlight.add(next);
  await settle();
  expect(sent).toHaveLength(earlier.length);
  sent[0].resolve();
  await adding;
  expect(sent).toHaveLength(earlier.length + 1);
});

test('after a failure nothing more is sent, and the error is thrown', async () => {
  const { inFlight, sent } = sender();
  await inFlight.add(batchOf('a'));
  sent[0].reject(new Error('refused'));
  await settle();
  await expect(inFlight.add(batchOf('b'))).rejects.toThrow('refused');
  await expect(inFlight.finish()).rejects.toThrow('refused');
  expect(sent).toHaveLength(1);
});
