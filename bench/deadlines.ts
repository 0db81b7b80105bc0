import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert } from '@/lib/alerts/present';
import { SECOND } from '@/lib/base/time';
import type { Overview } from '@/lib/views/sessions/overview';
import { figure, median, report, until } from './support/figures';
import { Fleet } from './support/fleet';
import type { Stage } from './support/stage';

const SESSIONS = 5000;
const HOSTS = 10;
const PROBES = 15;
const STEP_EVERY_MS = 60 * SECOND;

export async function deadlines(stage: Stage): Promise<void> {
  const server = await stage.server(await stage.postgres());
  const toldAt = new Map<string, number>();
  const receiver = http.createServer(async (request, response) => {
    for (const id of ((await json(request)) as { data: Alert }).data.sessionIds)
      if (!toldAt.has(id)) toldAt.set(id, Date.now());
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  stage.later(() => receiver.close());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  await server.api('/channels', 'POST', {
    name: 'Benchmark',
    type: 'webhook',
    url,
    groupWaitSeconds: 0,
    kinds: ['stuck'],
  });
  await server.api('/rules/stuck', 'PATCH', { graceSeconds: 1 });
  const fleet = new Fleet(stage, server, HOSTS);

  /** Each probe begins a command with a timeout of its own, and says no more. The time includes its way to the server. */
  async function measure(what: string): Promise<void> {
    const delays: number[] = [];
    for (let probe = 0; probe < PROBES; probe++) {
      const [{ session, write }, timeout] = [fleet.begin(), fleet.random.between(1000, 2000)];
      write(session.cli.call({ name: 'Bash', input: { command: 'make', timeout }, output: '', seconds: 0 }));
      const deadline = Date.now() + timeout + SECOND;
      await until('the webhook has come', async () => toldAt.has(session.cli.sessionId), 60 * SECOND);
      delays.push((toldAt.get(session.cli.sessionId) as number) - deadline);
      write(session.end());
      await until(
        'its alert has ended',
        async () => (await server.api<{ items: Alert[] }>('/alerts?kind=stuck&state=firing')).items.length === 0,
      );
    }
    report(what, Math.max(...delays), `ms at worst, ${figure(median(delays))} at the median`);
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
  await measure(`with ${figure(SESSIONS)} open sessions`);
  stop.abort();
  await load;
}
