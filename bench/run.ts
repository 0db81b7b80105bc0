// Measures the delay that `runvigil run` adds to a command's start and to each line of its output.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '@/cli/demo/random';
import { formatNumber, median, percentile, repeated, report, timeOf } from './support/figures';
import type { Harness } from './support/harness';
import type { Program } from './support/program';
import { Session } from './support/traffic';

const STARTS = 21;
const STEPS = 500;

async function firstOutputMs(start: () => Program): Promise<number> {
  const times = await repeated(STARTS, async () => {
    const began = performance.now();
    const program = start();
    await once(program.child.stdout, 'data');
    const ms = performance.now() - began;
    await program.succeeds();
    return ms;
  });
  return median(times);
}

/** Returns the time that each line takes to pass through `cat` and back. */
async function echoTimes({ child }: Program): Promise<number[]> {
  const session = new Session(new Random('lines'));
  const lines = session.whole(STEPS).split(/(?<=\n)/);
  const times = await repeated(lines.length, async (index) => {
    await sleep(10);
    return timeOf(async () => {
      child.stdin.write(lines[index]);
      while (!(await once(child.stdout, 'data'))[0].endsWith('\n'));
    });
  });
  return times.slice(1);
}

export async function run(harness: Harness): Promise<void> {
  const variables = { HOME: harness.folder(), ...(await harness.server(await harness.postgres())).agentVariables };
  const wrapped = (command: string): Program => harness.runvigil(['run', '--', command], variables);
  const plain = (...command: string[]): Program => harness.start(command, variables);
  const added = (await firstOutputMs(() => wrapped('echo'))) - (await firstOutputMs(() => plain('echo')));
  report(
    'added before the first output',
    added,
    `ms; a bare Node process takes ${formatNumber(await firstOutputMs(() => plain(process.execPath, '-p', '1')))}`,
  );
  const [withAgent, withoutAgent] = [await echoTimes(wrapped('cat')), await echoTimes(plain('cat'))];
  report(
    'added to a line',
    median(withAgent) - median(withoutAgent),
    `ms at the median, ${formatNumber(percentile(withAgent, 0.95) - percentile(withoutAgent, 0.95))} at p95`,
  );
}
