import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Random } from '@/cli/demo/random';
import { toNanos } from '@/lib/costs/money';
import { groupBy } from '@/lib/group';
import { MINUTE, SECOND } from '@/lib/time';
import { report, until } from './support/figures';
import { Fleet } from './support/fleet';
import type { Stage } from './support/stage';

const KILLS = 100;

/** From the logs themselves, by none of Runvigil's code. */
function written(folders: string[]): Record<string, number> {
  const totals = { sessions: 0, events: 0, nanos: 0 };
  for (const file of folders.flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))) {
    const lines = fs.readFileSync(file, 'utf8').trim().split('\n');
    totals.sessions++;
    totals.events += lines.length;
    totals.nanos += toNanos(JSON.parse(lines.at(-1) as string).total_cost_usd);
  }
  return { ...totals, rolledUp: totals.nanos };
}

export async function faults(stage: Stage): Promise<void> {
  const database = await stage.postgres();
  const server = await stage.server(database);
  const [fleet, random, stop] = [new Fleet(stage, server, 4), new Random('faults'), new AbortController()];
  fleet.fill(100);
  const load = fleet.work(SECOND, stop.signal);
  const stored = async (): Promise<Record<string, number>> => {
    const [totals] =
      await database.sql`select (select count(*)::int from sessions) as sessions, (select count(*)::int from events) as events,
      (select sum(cost_nanos)::float8 from sessions) as nanos, (select sum(cost_nanos)::float8 from spend_rollups) as "rolledUp"`.catch(
        () => [],
      );
    return { ...totals };
  };

  const blows = {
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
  const victims = Array.from({ length: KILLS }, () => random.pick(Object.keys(blows) as (keyof typeof blows)[]));
  for (const victim of victims) {
    // A blow is worth most while batches are flowing.
    const { events = 0 } = await stored();
    await until(
      'events flow again',
      async () => ((await stored()).events ?? 0) > (events || Number.NaN) || events === 0,
      2 * MINUTE,
    );
    await sleep(random.between(0, 1500));
    await blows[victim]();
  }
  stop.abort();
  await load;
  for (const { session, write } of fleet.runs) write(session.end());

  const expected = written(fleet.hosts.map(({ folder }) => folder));
  report(
    'killed',
    [...groupBy(victims, (victim) => victim)].map(([victim, { length }]) => `${victim} ${length} times`).join(', '),
  );
  report('written', JSON.stringify(expected));
  await until(
    'all that was written is stored',
    async () => isDeepStrictEqual(await stored(), expected),
    3 * MINUTE,
  ).finally(async () => report('stored', JSON.stringify(await stored())));
}
