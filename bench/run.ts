import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '@/cli/demo/random';
import { figure, median, percentile, repeated, report, timeOf } from './support/figures';
import type { Program } from './support/program';
import type { Stage } from './support/stage';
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

/** The time that each line takes through `cat` and back. */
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

export async function run(stage: Stage): Promise<void> {
  const variables = { HOME: stage.folder(), ...(await stage.server(await stage.postgres())).agentVariables };
  const wrapped = (command: string): Program => stage.runvigil(['run', '--', command], variables);
  const plain = (...command: string[]): Program => stage.start(command, variables);
  const added = (await firstOutputMs(() => wrapped('echo'))) - (await firstOutputMs(() => plain('echo')));
  report(
    'added before the first output',
    added,
    `ms; a bare Node process takes ${figure(await firstOutputMs(() => plain(process.execPath, '-p', '1')))}`,
  );
  const [under, alone] = [await echoTimes(wrapped('cat')), await echoTimes(plain('cat'))];
  report(
    'added to a line',
    median(under) - median(alone),
    `ms at the median, ${figure(percentile(under, 0.95) - percentile(alone, 0.95))} at p95`,
  );
}
