// Kills agents, the server and Postgres at random under load, and then checks that no event or cost was lost or
// doubled.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Random } from '@/cli/demo/random';
import { groupBy } from '@/lib/base/collections';
import { toNanos } from '@/lib/base/money';
import { MINUTE, SECOND } from '@/lib/base/time';
import { report, until } from './support/figures';
import { Fleet } from './support/fleet';
import type { Harness } from './support/harness';
import type { Program } from './support/program';
import type { Server } from './support/server';
import { Session } from './support/traffic';

const KILLS = 100;

/** Computes the expected totals from the logs themselves, without Runvigil's parser. */
function expectedTotals(folders: string[]): Record<string, number> {
  const totals = { sessions: 0, events: 0, nanos: 0 };
  for (const file of folders.flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))) {
    const lines = fs.readFileSync(file, 'utf8').trim().split('\n');
    totals.sessions++;
    totals.events += lines.length;
    totals.nanos += toNanos(JSON.parse(lines.at(-1) as string).total_cost_usd);
  }
  return { ...totals, rolledUp: totals.nanos };
}

/**
 * Runs sessions through `pipe`, which relies on its spool alone. It is never killed, because a pipe cannot be read
 * again.
 */
function pipedRuns(harness: Harness, server: Server, folder: string, signal: AbortSignal): Promise<unknown> {
  const HOME = harness.folder();
  const start = (command: string): Program => harness.runvigil([command], { HOME, ...server.agentVariables });
  const random = new Random('pipes');
  async function runOne(): Promise<void> {
    const [session, pipe] = [new Session(random), start('pipe')];
    pipe.child.stdin.write(session.begin());
    for (let steps = random.between(4, 34); steps > 0; steps--)
      pipe.child.stdin.write(await sleep(200, session.step()));
    pipe.child.stdin.end(session.end());
    fs.writeFileSync(path.join(folder, session.cli.sessionId), await pipe.succeeds());
  }
  async function runMany(): Promise<void> {
    while (!signal.aborted) await runOne();
  }
  return Promise.all([runMany(), runMany()]).then(() => start('flush').succeeds());
}

export async function faults(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const server = await harness.server(database);
  const [fleet, random, stop] = [new Fleet(harness, server, 4), new Random('faults'), new AbortController()];
  fleet.fill(100);
  const pipedFolder = harness.folder();
  const load = Promise.all([fleet.work(SECOND, stop.signal), pipedRuns(harness, server, pipedFolder, stop.signal)]);
  const stored = async (): Promise<Record<string, number>> => {
    const [totals] =
      await database.sql`select (select count(*)::int from sessions) as sessions, (select count(*)::int from events) as events,
      (select sum(cost_nanos)::float8 from sessions) as nanos, (select sum(cost_nanos)::float8 from spend_rollups) as "rolledUp"`.catch(
        () => [],
      );
    return { ...totals };
  };

  const kills = {
    async agent(): Promise<void> {
      const host = random.pick(fleet.hosts);
      await host.agent.kill();
      host.agent = host.startAgent();
    },
    server: (): Promise<void> => server.program.kill().then(() => server.start()),
    async Postgres(): Promise<void> {
      database.crash();
      await sleep(random.between(0, 1000));
      database.start();
    },
  };
  const targets = Array.from({ length: KILLS }, () => random.pick(Object.keys(kills) as (keyof typeof kills)[]));
  for (const target of targets) {
    // A kill tests the most while batches are in flight.
    const { events = 0 } = await stored();
    await until(
      'events flow again',
      async () => ((await stored()).events ?? 0) > (events || Number.NaN) || events === 0,
      2 * MINUTE,
    );
    await sleep(random.between(0, 1500));
    await kills[target]();
  }
  stop.abort();
  await load;
  for (const { session, write } of fleet.runs) write(session.end());

  const expected = expectedTotals([pipedFolder, ...fleet.hosts.map(({ folder }) => folder)]);
  report(
    'killed',
    [...groupBy(targets, (target) => target)].map(([target, { length }]) => `${target} ${length} times`).join(', '),
  );
  report('written', JSON.stringify(expected));
  await until(
    'all that was written is stored',
    async () => isDeepStrictEqual(await stored(), expected),
    3 * MINUTE,
  ).finally(async () => report('stored', JSON.stringify(await stored())));
}
