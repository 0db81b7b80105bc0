import { once } from 'node:events';
import type { Agent } from '@/agent/agent';
import { pause } from '@/agent/delivery/backoff';
import { Recorder } from '@/agent/run/recorder';
import { CHECKOUT, DOCS, folderOf, MOBILE, PIPELINE, PROJECTS, type Project, SEARCH } from './fleet';
import type { Random } from './random';
import { SimulatedCli } from './simulated-cli';
import { type Plot, tell } from './stories';

interface Scene {
  project: Project;
  plot: Plot;
  minutesAgo: number;
  /** The command outlives its story. */
  lingers?: 'hung' | 'for_input';
}

export interface Stage {
  agentOn(host: string): Agent;
  random: Random;
  signal: AbortSignal;
}

/** With the runs that follow them, these show every status. */
const OPENING: Scene[] = [
  { project: CHECKOUT, plot: 'hung_tool', minutesAgo: 15, lingers: 'hung' },
  { project: PIPELINE, plot: 'silent_model', minutesAgo: 9, lingers: 'hung' },
  { project: MOBILE, plot: 'usage_limit', minutesAgo: 6, lingers: 'hung' },
  { project: SEARCH, plot: 'overloaded', minutesAgo: 2 },
  { project: DOCS, plot: 'success', minutesAgo: 11, lingers: 'for_input' },
  { project: DOCS, plot: 'no_credit', minutesAgo: 24 },
  { project: SEARCH, plot: 'killed', minutesAgo: 47 },
  { project: MOBILE, plot: 'interrupted', minutesAgo: 33 },
  { project: PIPELINE, plot: 'denied', minutesAgo: 58 },
  { project: CHECKOUT, plot: 'loop', minutesAgo: 3, lingers: 'hung' },
];

/** Plays a run through the recorder of `runvigil run`: at once up to the present, and from there in real time. */
async function play({ project, plot, minutesAgo, lingers }: Scene, { agentOn, random, signal }: Stage): Promise<void> {
  let clock = Date.now() - minutesAgo * 60_000;
  const now = (): number => clock;
  const host = random.pick(project.hosts);
  const recorder = new Recorder(
    agentOn(host),
    {},
    { kind: 'child', takesInput: lingers === 'for_input', cwd: folderOf(project), now },
  );

  for (const beat of tell(plot, new SimulatedCli(project, host, random, now), random, now)) {
    if (signal.aborted) return;
    if (typeof beat === 'string') recorder.read(Buffer.from(beat));
    else clock += beat;
    if (clock > Date.now()) await pause(clock - Date.now(), signal);
  }
  if (lingers) return void (await once(signal, 'abort'));
  if (plot === 'killed') recorder.note({ meta: { kind: 'exit', signal: 'SIGKILL' } });
  await recorder.close();
}

async function keepBusy(project: Project, stage: Stage): Promise<void> {
  for (let minutesAgo = stage.random.between(10, 40) / 60; !stage.signal.aborted; minutesAgo = 0) {
    await play({ project, plot: 'success', minutesAgo }, stage);
    await pause(stage.random.between(3000, 30_000), stage.signal);
  }
}

/** Runs until the stage's signal aborts. */
export async function simulateFleet(stage: Stage): Promise<void> {
  await Promise.all([
    ...OPENING.map((scene) => play(scene, stage)),
    ...PROJECTS.map((project) => keepBusy(project, stage)),
  ]);
}
