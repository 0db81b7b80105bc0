// Measures the delay from a missed deadline to its webhook, with and without many open sessions.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert } from '@/lib/alerts/present';
import { SECOND } from '@/lib/base/time';
import type { Overview } from '@/lib/views/sessions/overview';
import { formatNumber, median, report, until } from './support/figures';
import { Fleet } from './support/fleet';
import type { Harness } from './support/harness';

const SESSIONS = 5000;
const HOSTS = 10;
const PROBES = 15;
const STEP_EVERY_MS = 60 * SECOND;

export async function deadlines(harness: Harness): Promise<void> {
  const server = await harness.server(await harness.postgres());
  const notifiedAt = new Map<string, number>();
  const receiver = http.createServer(async (request, response) => {
    for (const id of ((await json(request)) as { data: Alert }).data.sessionIds)
      if (!notifiedAt.has(id)) notifiedAt.set(id, Date.now());
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  harness.defer(() => receiver.close());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  await server.api('/channels', 'POST', {
    name: 'Benchmark',
    type: 'webhook',
    url,
    groupWaitSeconds: 0,
    kinds: ['stuck'],
  });
  await server.api('/rules/stuck', 'PATCH', { graceSeconds: 1 });
  const fleet = new Fleet(harness, server, HOSTS);

  /**
   * Each probe starts a tool call with its own timeout and then goes silent. The delay includes delivery to the server.
   */
  async function measure(what: string): Promise<void> {
    const delays: number[] = [];
    for (let probe = 0; probe < PROBES; probe++) {
      const [{ session, write }, timeout] = [fleet.begin(), fleet.random.between(1000, 2000)];
      write(session.cli.call({ name: 'Bash', input: { command: 'make', timeout }, output: '', seconds: 0 }));
      const deadline = Date.now() + timeout + SECOND;
      await until('the webhook has come', async () => notifiedAt.has(session.cli.sessionId), 60 * SECOND);
      delays.push((notifiedAt.get(session.cli.sessionId) as number) - deadline);
      write(session.end());
      await until(
        'its alert has ended',
        async () => (await server.api<{ items: Alert[] }>('/alerts?kind=stuck&state=firing')).items.length === 0,
      );
    }
    report(what, Math.max(...delays), `ms at worst, ${formatNumber(median(delays))} at the median`);
  }

  await sleep(3 * SECOND);
  await measure('deadline to webhook, with no other session');
  fleet.fill(SESSIONS);
  await until('all are live', async () => {
    const { live, attention } = await server.api<Overview>('/overview');
    return live.total + attention.total >= SESSIONS;
  });
  const stop = new AbortController();
  const load = fleet.work(STEP_EVERY_MS, stop.signal);
  await measure(`with ${formatNumber(SESSIONS)} open sessions`);
  stop.abort();
  await load;
}
