// Kills and freezes agents, servers and Postgres, and poisons rows, at random and under load. It then checks that no
// event or cost was lost or doubled, and that every alert which was due reached its channel.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Random } from '@/cli/demo/random';
import { groupBy } from '@/lib/base/collections';
import { toNanos } from '@/lib/base/money';
import { MINUTE, SECOND } from '@/lib/base/time';
import type { Page } from '@/lib/query/paging';
import { FAULT_KINDS, installPoison } from './support/fault-kinds';
import { report, until } from './support/figures';
import { Fleet } from './support/fleet';
import type { Harness } from './support/harness';
import type { Program } from './support/program';
import type { Server } from './support/server';
import { countEvents } from './support/storage';
import { Session } from './support/traffic';

const FAULTS = Number(process.env.BENCH_FAULTS ?? 1000);

/** One piped run in this many fails. */
const FAILS_ONE_IN = 4;

const RETRY_AFTER_FAULTS = 10;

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
 * again. Each run that fails has a project of its own, and so is due an alert of its own. Returns those projects.
 */
async function pipedRuns(harness: Harness, server: Server, folder: string, signal: AbortSignal): Promise<string[]> {
  const HOME = harness.folder();
  const start = (...args: string[]): Program => harness.runvigil(args, { HOME, ...server.agentVariables });
  const random = new Random('pipes');
  const failed: string[] = [];
  async function runOne(): Promise<void> {
    const fails = random.between(1, FAILS_ONE_IN) === 1;
    const project = fails ? `failed-${failed.length}` : 'piped';
    if (fails) failed.push(project);
    const [session, pipe] = [new Session(random), start('pipe', '--project', project)];
    pipe.child.stdin.write(session.begin());
    for (let steps = random.between(4, 34); steps > 0; steps--)
      pipe.child.stdin.write(await sleep(200, session.step()));
    pipe.child.stdin.end(session.end(fails));
    fs.writeFileSync(path.join(folder, session.cli.sessionId), await pipe.succeeds());
  }
  async function runMany(): Promise<void> {
    while (!signal.aborted) await runOne();
  }
  await Promise.all([runMany(), runMany()]);
  await start('flush').succeeds();
  return failed;
}

/** Adds a webhook. The list that it returns gains a project each time that a failure in it is announced. */
async function listenForFailures(harness: Harness, server: Server): Promise<string[]> {
  const announced: string[] = [];
  const receiver = http.createServer(async (request, response) => {
    // A server may be killed in the middle of a request.
    const body = (await json(request).catch(() => undefined)) as
      | { type: string; data: { projects: string[] } }
      | undefined;
    if (body?.type === 'alert.firing') announced.push(...body.data.projects);
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  harness.defer(() => receiver.close().closeAllConnections());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  await server.api('/channels', 'POST', {
    name: 'Benchmark',
    type: 'webhook',
    url,
    kinds: ['failed'],
    groupWaitSeconds: 0,
  });
  return announced;
}

/** Does what an admin would on seeing the banner. Returns the sessions that it tried. */
async function retrySetAside(server: Server): Promise<string[]> {
  const { items } = await server.api<Page<{ id: string }>>('/set-aside?limit=200');
  for (const { id } of items) await server.api(`/set-aside/${id}/retry`, 'POST');
  return items.map(({ id }) => id);
}

export async function faults(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  // The agents send to one server. The other shares the loops with it, and takes them over when it fails.
  const [server, other] = [await harness.server(database), await harness.server(database)];
  await installPoison(database.sql);
  const announced = await listenForFailures(harness, server);
  const [fleet, random, stop] = [new Fleet(harness, server, 4), new Random('faults'), new AbortController()];
  fleet.fill(100);
  const pipedFolder = harness.folder();
  const load = Promise.all([pipedRuns(harness, server, pipedFolder, stop.signal), fleet.work(4 * SECOND, stop.signal)]);

  const lastEventAt = async (): Promise<number> =>
    Number((await database.sql`select max(last_event_at) as at from sessions`.catch(() => []))[0]?.at ?? Number.NaN);
  const setAside = new Set<string>();
  const retry = async (): Promise<void> => {
    // The server may not have noticed yet that the last fault is over. A later round then does the rest.
    for (const id of await retrySetAside(server).catch(() => [])) setAside.add(id);
  };
  const kinds = Array.from({ length: FAULTS }, () => random.pick(Object.keys(FAULT_KINDS)));
  for (const [index, kind] of kinds.entries()) {
    // A fault tests the most while batches are in flight.
    const overAt = Date.now();
    await until('events flow again', async () => (await lastEventAt()) > overAt, 2 * MINUTE);
    if (index % RETRY_AFTER_FAULTS === 0) await retry();
    await sleep(random.between(0, 1500));
    await FAULT_KINDS[kind]?.({ database, servers: [server, other], fleet, random });
  }
  stop.abort();
  const [due] = await load;
  for (const { session, write } of fleet.runs) write(session.end());

  const stored = async (): Promise<Record<string, number>> => {
    await retry();
    const [totals] = await database.sql`select (select count(*)::int from sessions) as sessions,
      (select sum(cost_nanos)::float8 from sessions) as nanos, (select sum(cost_nanos)::float8 from spend_rollups) as "rolledUp",
      (select count(*)::int from set_aside) as "setAside"`;
    return {
      ...totals,
      events: await countEvents(database.sql),
      notices: due.filter((project) => announced.includes(project)).length,
    };
  };
  const written = expectedTotals([pipedFolder, ...fleet.hosts.map(({ folder }) => folder)]);
  const expected = { ...written, setAside: 0, notices: due.length };
  report('faults', [...groupBy(kinds, (kind) => kind)].map(([kind, { length }]) => `${kind} ${length}`).join(', '));
  report('expected', JSON.stringify(expected));
  await until('nothing is missing', async () => isDeepStrictEqual(await stored(), expected), 3 * MINUTE).finally(
    async () => {
      report('found', JSON.stringify(await stored()));
      report(
        'projects whose notice is missing',
        due.filter((project) => !announced.includes(project)).join() || 'none',
      );
    },
  );
  report('sessions that were set aside and tried again', setAside.size);
  report('notices that arrived a second time', announced.length - new Set(announced).size);
}
