// Measures the agent's peak memory, and its CPU use while idle.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from 'postgres';
import { Random } from '@/cli/demo/random';
import { DAY, MINUTE, SECOND } from '@/lib/base/time';
import { formatNumber, report, until } from './support/figures';
import type { Harness } from './support/harness';
import type { Program } from './support/program';
import { Session } from './support/traffic';

const LARGE_BYTES = 2 * 2 ** 30;
const FILES = 10_000;

const sessionsIn = async (sql: Sql, status: string): Promise<number> =>
  (await sql`select count(*)::int from sessions where status = ${status}`)[0]?.count;

function writeLog(file: string, bytes: number): number {
  const random = new Random(`log of ${bytes}`);
  let sessions = 0;
  for (let written = 0; written < bytes; sessions++) {
    const session = new Session(random, Date.now() - 30 * DAY + sessions * MINUTE);
    session.verbosity = 10;
    const log = session.whole();
    fs.appendFileSync(file, log);
    written += Buffer.byteLength(log);
  }
  return sessions;
}

export async function agentMemory(harness: Harness): Promise<void> {
  const bare = harness.start([process.execPath, '-e', 'process.stdin.resume()']);
  const database = await harness.postgres();
  const server = await harness.server(database);
  const bareMegabytes = bare.megabytes('VmHWM');
  report('a bare Node process', bareMegabytes, 'MB');
  const reportPeak = (what: string, agent: Program): void =>
    report(what, agent.megabytes('VmHWM') - bareMegabytes, 'MB more at its peak');

  const session = new Session(new Random('live'));
  const live = harness.runvigil(['run', '--', 'cat'], server.agentVariables);
  live.child.stdin.write(session.begin());
  for (let step = 0; step < 1000; step++) await sleep(20, live.child.stdin.write(session.step()));
  reportPeak('run, shipping 100 events a second', live);
  await live.kill();

  const file = path.join(harness.folder(), 'large.jsonl');
  const sessions = writeLog(file, LARGE_BYTES);
  const watcher = harness.runvigil(['watch', file], server.agentVariables);
  const ended = async (): Promise<number> =>
    (await sessionsIn(database.sql, 'succeeded')) + (await sessionsIn(database.sql, 'failed'));
  await until('the file is shipped', async () => (await sleep(2 * SECOND, await ended())) === sessions, 30 * MINUTE);
  reportPeak('watch, through a file of 2 GB', watcher);
}

export async function agentIdle(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const server = await harness.server(database);
  const [folder, random, writtenAt] = [harness.folder(), new Random('idle'), Date.now() - 2 * DAY];
  for (let index = 0; index < FILES; index++) {
    const [session, file] = [
      new Session(random, writtenAt + index * SECOND),
      path.join(folder, `project-${index % 100}`, `${index}.jsonl`),
    ];
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, session.begin() + session.end());
    fs.utimesSync(file, writtenAt / SECOND, writtenAt / SECOND);
  }
  const agents = { [`${formatNumber(FILES)} files`]: folder, 'an empty folder': harness.folder() };
  const watchers = Object.values(agents).map((watched) => harness.runvigil(['watch', watched], server.agentVariables));
  await until('all are shipped', async () => (await sessionsIn(database.sql, 'succeeded')) === FILES);
  await sleep(15 * SECOND);
  const before = watchers.map(({ cpuMs }) => cpuMs);
  // This is long enough to include several full scans.
  const idleMs = 10 * MINUTE;
  await sleep(idleMs);
  for (const [index, what] of Object.keys(agents).entries())
    report(
      `watch, idle over ${what}`,
      (100 * ((watchers[index] as Program).cpuMs - (before[index] as number))) / idleMs,
      '% of a core',
    );
}
