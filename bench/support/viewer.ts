import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, toIso } from '@/lib/base/time';
import { COSTLY_GAP_MS, REFRESH_GAP_MS } from '@/lib/live/intervals';
import type { Server } from './server';

/** Makes the same requests as an open overview page, at the same pace, without a browser. */
export async function viewOverview(server: Server, signal: AbortSignal): Promise<void> {
  const headers = await server.signIn();
  const stream = await server.open('/overview/live', headers);
  const today = Date.now() - (Date.now() % DAY);
  const spend = `/costs?groupBy=project&from=${toIso(today)}&to=${toIso(today + DAY)}`;
  const stale = new Set<string>();
  let spendAt = Date.now() - Math.random() * COSTLY_GAP_MS;
  stream.on('data', (text) => {
    if (text.includes('"other":true')) stale.add('/alerts/count');
    if (Date.now() - spendAt < COSTLY_GAP_MS) return;
    stale.add(spend);
    spendAt = Date.now();
  });
  while (!signal.aborted) {
    const routes = [...stale];
    stale.clear();
    await Promise.all([...routes.map((route) => server.fetch(route, headers)), sleep(REFRESH_GAP_MS)]);
  }
  stream.destroy();
}
