import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Agent } from '@/agent/agent';
import { Batcher } from '@/agent/delivery/batcher';
import { importFile } from '@/agent/files/import-file';
import { groupBy } from '@/lib/base/collections';
import { DAY, HOUR } from '@/lib/base/time';
import { PROJECTS, type Project } from './fleet';
import type { Random } from './random';
import { SimulatedCli } from './simulated-cli';
import { type Plot, tell } from './stories';

/** A month, and the one to hold it against. */
const DAYS = 60;
const TWISTS: Plot[] = [
  'max_turns',
  'interrupted',
  'killed',
  'loop',
  'retried',
  'retried',
  'retried',
  'resumed',
  'resumed',
];

/** The whole output of a run that began at `startedAt`. */
export function finishedRun(project: Project, host: string, plot: Plot, startedAt: number, random: Random): string {
  let clock = startedAt;
  const now = (): number => clock;
  let log = '';
  for (const beat of tell(plot, new SimulatedCli(project, host, random, now), random, now)) {
    if (typeof beat === 'number') clock += beat;
    else log += beat;
  }
  return log;
}

function runsOf(project: Project, dayEnd: number, random: Random): { host: string; log: string }[] {
  const isWeekend = [0, 6].includes(new Date(dayEnd).getDay());
  const usual = isWeekend ? Math.ceil(project.runsPerDay / 3) : project.runsPerDay;
  return Array.from({ length: random.between(Math.ceil(usual / 2), usual + 2) }, () => {
    const plot = random.between(1, 6) === 1 ? random.pick(TWISTS) : 'success';
    const host = random.pick(project.hosts);
    const earliestEnd = plot === 'resumed' ? 6 * HOUR : HOUR / 2;
    return { host, log: finishedRun(project, host, plot, dayEnd - random.between(earliestEnd, 12 * HOUR), random) };
  });
}

/** Writes the logs on each host, and imports them as `runvigil import` does. */
export async function importHistory(
  agentOn: (host: string) => Agent,
  folder: string,
  random: Random,
  now: number,
): Promise<void> {
  const runs = Array.from({ length: DAYS + 1 }, (_, daysAgo) =>
    PROJECTS.flatMap((project) => runsOf(project, now - daysAgo * DAY, random)),
  ).flat();
  await mkdir(folder, { recursive: true });
  for (const [host, own] of groupBy(runs, (run) => run.host)) {
    const agent = agentOn(host);
    const file = path.join(folder, `${host}.jsonl`);
    await writeFile(file, own.map((run) => run.log).join(''));
    const batcher = new Batcher((parts) => agent.client.send(parts));
    await importFile(agent, file, batcher);
    await batcher.flush();
  }
}
