import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '@/lib/base/collections';
import { MINUTE, SECOND } from '@/lib/base/time';
import { figure, median, repeated, report } from './support/figures';
import { Fleet } from './support/fleet';
import type { Stage } from './support/stage';
import { viewOverview } from './support/viewer';

const SOAK_MS = 20 * MINUTE;
const SAMPLE_MS = 5 * SECOND;

export async function soak(stage: Stage): Promise<void> {
  const server = await stage.server(await stage.postgres());
  const [fleet, stop] = [new Fleet(stage, server, 4), new AbortController()];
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
      .map(figure)
      .join(', '),
    'MB',
  );
  report('its peak', server.program.megabytes('VmHWM'), 'MB');
}
