import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Agent } from '@/agent/agent';
import { Batcher } from '@/agent/delivery/batcher';
import { importFile } from '@/agent/files/import-file';
import { groupBy } from '@/lib/base/collections';
import { DAY, HOUR } from '@/lib/base/time';
import { PROJECTS, type Project } from './fleet';
import type { Random } from './random';
import { type Scenario, simulateRun } from './scenarios';
import { SimulatedCli } from './simulated-cli';

/** Two months of history let the pages compare one month with the one before. */
const DAYS = 60;
const USUAL_SCENARIOS: Scenario[] = ['success', 'success', 'pull_request'];
const UNUSUAL_SCENARIOS: Scenario[] = [
  'max_turns',
  'interrupted',
  'killed',
  'loop',
  'asked',
  'asked',
  'asked',
  'retried',
  'retried',
  'retried',
  'question',
  'gave_up',
  'resumed',
  'resumed',
];

/** Returns the whole output of a run that began at `startedAt`. */
export function finishedRun(
  project: Project,
  host: string,
  scenario: Scenario,
  startedAt: number,
  random: Random,
): string {
  let clock = startedAt;
  const now = (): number => clock;
  let log = '';
  for (const step of simulateRun(scenario, new SimulatedCli(project, host, random, now), random, now)) {
    if (typeof step === 'number') clock += step;
    else log += step;
  }
  return log;
}

function runsOf(project: Project, dayEnd: number, random: Random): { host: string; log: string }[] {
  const isWeekend = [0, 6].includes(new Date(dayEnd).getDay());
  const usual = isWeekend ? Math.ceil(project.runsPerDay / 3) : project.runsPerDay;
  return Array.from({ length: random.between(Math.ceil(usual / 2), usual + 2) }, () => {
    const scenario = random.between(1, 6) === 1 ? random.pick(UNUSUAL_SCENARIOS) : random.pick(USUAL_SCENARIOS);
    const host = random.pick(project.hosts);
    const earliestEnd = scenario === 'resumed' ? 6 * HOUR : HOUR / 2;
    return { host, log: finishedRun(project, host, scenario, dayEnd - random.between(earliestEnd, 12 * HOUR), random) };
  });
}

/** Writes each host's past logs, and imports them as `runvigil import` does. */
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
  for (const [host, hostRuns] of groupBy(runs, (run) => run.host)) {
    const agent = agentOn(host);
    const file = path.join(folder, `${host}.jsonl`);
    await writeFile(file, hostRuns.map((run) => run.log).join(''));
    const batcher = new Batcher((parts) => agent.client.send(parts));
    await importFile(agent, file, batcher);
    await batcher.flush();
  }
}
