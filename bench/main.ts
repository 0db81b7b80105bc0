// Measures the built product on seeded traffic, over loopback. docs/performance.md has the method.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PROJECTS } from '@/cli/demo/fleet';
import { finishedRun } from '@/cli/demo/history';
import { Random } from '@/cli/demo/random';
import { formatCount } from '@/lib/format';
import { findPostgres, startPostgres } from '@/scripts/postgres.js';
import { longSession, withOpener } from './long-session';
import { CLI, timed, withServer } from './processes';

const SESSIONS = 2000;
const ROUNDS = 3;
const STARTS = 15;
const LONG_SESSION_EVENTS = 20_000;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

async function medianOf(rounds: number, measure: (round: number) => Promise<number>): Promise<string> {
  const results: number[] = [];
  for (let round = 0; round < rounds; round++) results.push(await measure(round));
  return formatCount(Math.round(results.sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN));
}

async function importRate(home: string, round: number): Promise<number> {
  const random = new Random(`round ${round}`);
  const log = path.join(folder, 'log.jsonl');
  const runs = Array.from({ length: SESSIONS }, (_, index) =>
    finishedRun(random.pick(PROJECTS), 'build-01', 'success', Date.UTC(2026, 0) + index * 600_000, random),
  );
  fs.writeFileSync(log, runs.join(''));
  const { stdout, exitMs } = await timed([process.execPath, CLI, 'import', log], home);
  return Number(/Imported ([\d,]+)/.exec(stdout)?.[1]?.replaceAll(',', '')) / (exitMs / 1000);
}

async function measureImport(name: string, databaseUrl: string): Promise<void> {
  const home = fs.mkdtempSync(path.join(folder, 'home'));
  const rate = await withServer(home, databaseUrl, () => medianOf(ROUNDS, (round) => importRate(home, round)));
  console.log(`import into ${name}: ${rate} events/s`);
}

async function measureStart(): Promise<void> {
  const home = fs.mkdtempSync(path.join(folder, 'home'));
  const firstOutput = (...command: string[]): Promise<string> =>
    medianOf(STARTS, async () => (await timed(command, home)).firstOutputMs);
  const wrapped = await withServer(home, '', () => firstOutput(process.execPath, CLI, 'run', '--', 'echo'));
  console.log(`first output of echo: ${wrapped} ms under run, ${await firstOutput('echo')} ms by itself`);
  console.log(`first output of a bare Node process: ${await firstOutput(process.execPath, '-p', '1')} ms`);
}

async function measureOpening(): Promise<void> {
  const home = fs.mkdtempSync(path.join(folder, 'home'));
  const log = path.join(folder, 'long.jsonl');
  fs.writeFileSync(log, longSession(LONG_SESSION_EVENTS));
  const ms = await withServer(home, '', async (link) => {
    await timed([process.execPath, CLI, 'import', log], home);
    return withOpener(link, (open) => medianOf(STARTS, open));
  });
  console.log(`opening a session of ${formatCount(LONG_SESSION_EVENTS)} events: ${ms} ms`);
}

console.log(`${os.availableParallelism()} cores, ${os.cpus()[0]?.model}, Node ${process.versions.node}`);
await measureImport('the embedded database', '');
const binaries = findPostgres();
if (binaries) {
  const postgres = await startPostgres(binaries);
  await measureImport('Postgres', postgres.url).finally(postgres.stop);
} else {
  console.log('Skipped Postgres: no initdb found.');
}
await measureStart();
await measureOpening();
