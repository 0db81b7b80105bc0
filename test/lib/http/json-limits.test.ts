import { expect, test } from 'vitest';
import { Client } from '@/agent/delivery/client';
import { limitValues } from '@/lib/http/json-limits';
import { eventsOf, HOST, sourceOf } from '../../support/feed';
import { call } from '../../support/messages';

test.each([0, {}])('the densest batches that an agent can make of %j are within the limits', async (item) => {
  const [event] = eventsOf([call('t1', 'Write', { items: Array(100_000).fill(item) })]);
  const lengths = [];
  const client = new Client(
    async (json) => {
      limitValues(Buffer.from(json));
      lengths.push(json.length);
      return { accepted: 0, rejected: [], atRest: [] };
    },
    () => HOST,
  );
  const count = Math.floor((4 * 2 ** 20 - 1000) / (JSON.stringify(event).length + 1));
  await client.send([{ source: sourceOf(), events: Array(2 * count).fill(event) }]);
  expect(lengths).toEqual(Array(2).fill(expect.toSatisfy((length) => length > 4e6)));
});
