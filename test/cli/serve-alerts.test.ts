import { expect, test } from 'vitest';
import { init, result } from '../support/messages';
import { logOf, startServer } from '../support/processes';
import { startEndpoint } from '../support/receiver';

test('a channel that hangs delays no other, and the outbox outlives a kill', async () => {
  const env = { RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS: '1' };
  const first = await startServer({ env });
  const [hanging, quick, down] = await Promise.all([
    startEndpoint({ hangs: true }),
    startEndpoint(),
    startEndpoint({ status: 503 }),
  ]);
  for (const [name, { url }] of Object.entries({ hanging, quick, down })) {
    await first.api('/channels', { method: 'POST', json: { name, type: 'webhook', url, groupWaitSeconds: 0 } });
  }
  await first
    .host()('pipe')
    .finish([init(), result({ is_error: true })]);
  const results = (server) => async () => {
    const [alert] = (await server.api('/alerts')).items;
    const deliveries = alert ? (await server.api(`/alerts/${alert.id}`)).deliveries : [];
    return Object.fromEntries(deliveries.map(({ channel, result }) => [channel, result]));
  };
  await expect.poll(results(first)).toEqual({ hanging: null, quick: 'HTTP 200', down: 'HTTP 503' });
  await first.process.kill();

  const second = await startServer({ env, dataDir: first.dataDir });
  await expect.poll(results(second)).toMatchObject({ down: 'HTTP 200' });
  expect([quick.requests.length, (await second.api('/alerts')).items.length]).toEqual([1, 1]);
  expect([...logOf(first), ...logOf(second)].filter(({ level }) => level !== 'info')).toEqual([]);
});
