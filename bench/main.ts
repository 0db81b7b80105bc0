// Measures the built product on seeded traffic, over loopback. docs/performance.md has the figures and their method.
import os from 'node:os';
import { agentIdle, agentMemory } from './agent';
import { againstCcusage } from './ccusage';
import { conversion } from './conversion';
import { copies } from './copies';
import { deadlines } from './deadlines';
import { disk } from './disk';
import { embedded } from './embedded';
import { faults } from './faults';
import { growth } from './growth';
import { answer, hookStart } from './hook';
import { importing, ingest } from './ingest';
import { jobs } from './jobs';
import { latency } from './latency';
import { opening } from './opening';
import { queries } from './queries';
import { run } from './run';
import { soak } from './soak';
import { Harness } from './support/harness';

type Benchmark = (harness: Harness) => Promise<void>;

const DEFAULT: Record<string, Benchmark> = {
  ingest,
  import: importing,
  disk,
  latency,
  deadlines,
  queries,
  jobs,
  ccusage: againstCcusage,
  embedded,
  memory: agentMemory,
  idle: agentIdle,
  run,
  hook: hookStart,
  answer,
  growth,
  copies,
  opening,
};

/** These run only when they are named. */
const LONG: Record<string, Benchmark> = { soak, faults, conversion };

const all = { ...DEFAULT, ...LONG };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(DEFAULT);
if (names.some((name) => !all[name])) {
  console.error(`The benchmarks are ${Object.keys(all).join(', ')}.`);
  process.exit(1);
}

console.log(`${os.availableParallelism()} cores, ${os.cpus()[0]?.model}, Node ${process.versions.node}`);
/** `BENCH_BASELINE` is a built checkout of another commit. Each short benchmark then runs on that build first. */
const baseline = process.env.BENCH_BASELINE;
for (const name of names) {
  for (const checkout of baseline && !LONG[name] ? [baseline, '.'] : ['.']) {
    console.log(`\n${name}${checkout === '.' ? '' : ', on the baseline'}`);
    const harness = new Harness(checkout);
    process.once('SIGINT', () => harness.cleanUp().finally(() => process.exit(1)));
    await all[name]?.(harness).finally(() => harness.cleanUp());
    process.removeAllListeners('SIGINT');
  }
}
process.exit();
