// Tracks the server's memory under steady load, with one viewer that barely reads its stream.
import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '@/lib/base/collections';
import { MINUTE, SECOND } from '@/lib/base/time';
import { formatNumber, median, repeated, report } from './support/figures';
import { Fleet } from './support/fleet';
import type { Harness } from './support/harness';
import { viewOverview } from './support/viewer';

const SOAK_MS = 20 * MINUTE;
const SAMPLE_MS = 5 * SECOND;

export async function soak(harness: Harness): Promise<void> {
  const server = await harness.server(await harness.postgres());
  const [fleet, stop] = [new Fleet(harness, server, 4), new AbortController()];
  report('the server at its start', server.program.megabytes('VmRSS'), 'MB');
  fleet.fill(500);
  const slow = (await server.open('/overview/live', await server.signIn())).pause();
  const load = [fleet.work(10 * SECOND, stop.signal), ...[1, 2, 3].map(() => viewOverview(server, stop.signal))];
  const samples = await repeated(SOAK_MS / SAMPLE_MS, async () => {
    await sleep(SAMPLE_MS);
    slow.read(16);
    return server.program.megabytes('VmRSS');
  });
  stop.abort();
  await Promise.all(load);
  report(
    'its median in each four minutes',
    chunksOf(samples, samples.length / 5)
      .map(median)
      .map(formatNumber)
      .join(', '),
    'MB',
  );
  report('its peak', server.program.megabytes('VmHWM'), 'MB');
}
