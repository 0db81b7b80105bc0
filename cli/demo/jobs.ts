// The demo's jobs, one in each state, with three weeks of executions.
import type { Agent } from '@/agent/agent';
import { Batcher } from '@/agent/delivery/batcher';
import { locator } from '@/agent/host/project';
import type { Db } from '@/db/database';
import { DAY, HOUR, MINUTE } from '@/lib/base/time';
import { jobSettingsSchema } from '@/lib/jobs/settings';
import { saveJob } from '@/lib/jobs/store/jobs';
import { Backdater } from '@/lib/stream/backdate';
import { StreamReader } from '@/lib/stream/reader';
import type { Part } from '@/lib/wire/batch';
import { CHECKOUT, DOCS, MOBILE, PIPELINE, type Project, SEARCH } from './fleet';
import { finishedRun } from './history';
import type { Random } from './random';
import type { Scenario } from './scenarios';

interface DemoJob {
  project: Project;
  name: string;
  /** It runs daily, and last did so this long ago. */
  hoursAgo: number;
  executions: number;
  isScheduled?: boolean;
  expect?: string;
  paused?: boolean;
  /** Returns the runs of an execution. The latest has the `age` 0. */
  runsAt(age: number): Scenario[];
  lastExitCode?: number;
}

const JOBS: DemoJob[] = [
  {
    project: CHECKOUT,
    name: 'fix-flaky-tests',
    hoursAgo: 5,
    executions: 20,
    isScheduled: true,
    expect: 'commit',
    runsAt: (age) => [age % 9 === 6 ? 'max_turns' : 'pull_request'],
  },
  { project: DOCS, name: 'check-links', hoursAgo: 28, executions: 14, isScheduled: true, runsAt: () => ['success'] },
  {
    project: MOBILE,
    name: 'upgrade-dependencies',
    hoursAgo: 3,
    executions: 16,
    isScheduled: true,
    expect: 'commit',
    runsAt: (age) => [age === 0 ? 'question' : 'pull_request'],
  },
  {
    project: SEARCH,
    name: 'triage-errors',
    hoursAgo: 7,
    executions: 18,
    runsAt: (age) => Array(age < 3 ? 5 : 1).fill('retried'),
  },
  {
    project: PIPELINE,
    name: 'backfill',
    hoursAgo: 2,
    executions: 8,
    runsAt: () => ['success', 'success'],
    lastExitCode: 3,
  },
  {
    project: DOCS,
    name: 'translate',
    hoursAgo: 200,
    executions: 5,
    isScheduled: true,
    paused: true,
    runsAt: () => ['success'],
  },
  { project: CHECKOUT, name: 'release-notes', hoursAgo: 0, executions: 0, isScheduled: true, runsAt: () => [] },
];

function executionOf(job: DemoJob, age: number, startedAt: number, agent: Agent, random: Random): Part {
  const reader = new StreamReader({ privacy: agent.privacy, locate: locator({}) });
  const backdater = new Backdater();
  let endedAt = startedAt;
  const events = job.runsAt(age).flatMap((scenario) => {
    const log = finishedRun(job.project, agent.host.name, scenario, endedAt + 2000, random);
    const ofRun = backdater.apply(reader.push(Buffer.from(log), endedAt));
    endedAt = Math.max(endedAt, ...ofRun.map(({ at }) => at));
    return ofRun;
  });
  const id = random.hex(24);
  const exitCode = (age === 0 && job.lastExitCode) || 0;
  const execution = { id, job: job.name, project: job.project.name, startedAt, exitCode };
  const source = { id, kind: 'child', history: true, ended: true, currentAt: endedAt, skippedLines: 0 } as const;
  return { source: { ...agent.tags, ...source, execution }, events };
}

export async function importJobs(db: Db, agentOn: (host: string) => Agent, random: Random, now: number): Promise<void> {
  for (const job of JOBS) {
    const { project, name, executions, expect, paused } = job;
    const agent = agentOn(project.hosts[0] as string);
    const lastStart = Math.floor(now / HOUR) * HOUR - job.hoursAgo * HOUR;
    const batcher = new Batcher((parts) => agent.client.send(parts));
    for (let age = executions - 1; age >= 0; age--) {
      const startedAt = lastStart - age * DAY + random.between(0, MINUTE / 2);
      await batcher.add(executionOf(job, age, startedAt, agent, random), 0);
    }
    await batcher.flush();
    const cron = job.isScheduled ? `0 ${new Date(lastStart).getUTCHours()} * * *` : null;
    // The schedule is saved as of the last start, by a server that has been up since, so that a job can be missed.
    const time = { now: lastStart, listeningSince: 0 };
    const key = { project: project.name, name };
    const settings = jobSettingsSchema.parse({ cron, expect, paused });
    await db.transaction(async (tx) => {
      await saveJob(tx, key, settings, time);
      await saveJob(tx, key, settings, { ...time, now });
    });
  }
}
