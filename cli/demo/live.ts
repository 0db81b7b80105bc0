import { once } from 'node:events';
import type { Agent } from '@/agent/agent';
import { pause } from '@/agent/delivery/backoff';
import { Recorder } from '@/agent/run/recorder';
import { CHECKOUT, DOCS, folderOf, MOBILE, PIPELINE, PROJECTS, type Project, SEARCH } from './fleet';
import type { Random } from './random';
import { type Scenario, simulateRun } from './scenarios';
import { SimulatedCli } from './simulated-cli';

interface LiveRun {
  project: Project;
  scenario: Scenario;
  minutesAgo: number;
  /** The command keeps running after its last line of output. */
  staysOpen?: 'hung' | 'for_input';
  job?: string;
}

export interface SimulationContext {
  agentOn(host: string): Agent;
  random: Random;
  signal: AbortSignal;
}

/** These runs, with the successful ones that follow, show every status but `waiting`. */
const INITIAL_RUNS: LiveRun[] = [
  { project: CHECKOUT, scenario: 'hung_tool', minutesAgo: 15, staysOpen: 'hung' },
  { project: PIPELINE, scenario: 'silent_model', minutesAgo: 9, staysOpen: 'hung' },
  { project: MOBILE, scenario: 'usage_limit', minutesAgo: 6, staysOpen: 'hung' },
  { project: SEARCH, scenario: 'overloaded', minutesAgo: 2 },
  { project: PIPELINE, scenario: 'overloaded', minutesAgo: 3 },
  { project: DOCS, scenario: 'overloaded', minutesAgo: 2 },
  { project: DOCS, scenario: 'success', minutesAgo: 11, staysOpen: 'for_input' },
  { project: DOCS, scenario: 'no_credit', minutesAgo: 24 },
  { project: SEARCH, scenario: 'killed', minutesAgo: 47 },
  { project: MOBILE, scenario: 'interrupted', minutesAgo: 33 },
  { project: PIPELINE, scenario: 'denied', minutesAgo: 58 },
  { project: CHECKOUT, scenario: 'loop', minutesAgo: 3, staysOpen: 'hung' },
  { project: CHECKOUT, scenario: 'wake_up', minutesAgo: 5, staysOpen: 'hung', job: 'watch-ci' },
  { project: PIPELINE, scenario: 'hook_stopped', minutesAgo: 19 },
  { project: CHECKOUT, scenario: 'pull_request', minutesAgo: 12 },
  { project: SEARCH, scenario: 'question', minutesAgo: 41 },
  { project: PIPELINE, scenario: 'gave_up', minutesAgo: 28 },
  { project: DOCS, scenario: 'newer_cli', minutesAgo: 7 },
];

/** Feeds a run to the recorder of `runvigil run`. Its past is written at once, and the rest in real time. */
async function simulateLiveRun(
  { project, scenario, minutesAgo, staysOpen, job }: LiveRun,
  { agentOn, random, signal }: SimulationContext,
): Promise<void> {
  let clock = Date.now() - minutesAgo * 60_000;
  const now = (): number => clock;
  const host = random.pick(project.hosts);
  const agent = agentOn(host);
  if (job) agent.tags.execution = { id: random.hex(24), job, project: project.name, startedAt: clock };
  const recorder = new Recorder(
    agent,
    {},
    { kind: 'child', takesInput: staysOpen === 'for_input', cwd: folderOf(project), now },
  );
  recorder.pid = random.between(2000, 60_000);

  for (const step of simulateRun(scenario, new SimulatedCli(project, host, random, now), random, now)) {
    if (signal.aborted) return;
    if (typeof step === 'string') recorder.read(Buffer.from(step));
    else clock += step;
    if (clock > Date.now()) await pause(clock - Date.now(), signal);
  }
  if (staysOpen) return void (await once(signal, 'abort'));
  if (scenario === 'killed') recorder.note({ meta: { kind: 'exit', signal: 'SIGKILL' } });
  await recorder.close();
}

async function runContinuously(project: Project, context: SimulationContext): Promise<void> {
  for (let minutesAgo = context.random.between(10, 40) / 60; !context.signal.aborted; minutesAgo = 0) {
    await simulateLiveRun({ project, scenario: 'success', minutesAgo }, context);
    await pause(context.random.between(3000, 30_000), context.signal);
  }
}

/** Simulates live sessions until the context's signal aborts. */
export async function simulateFleet(context: SimulationContext): Promise<void> {
  await Promise.all([
    ...INITIAL_RUNS.map((run) => simulateLiveRun(run, context)),
    ...PROJECTS.map((project) => runContinuously(project, context)),
  ]);
}
