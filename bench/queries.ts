import { setTimeout as sleep } from 'node:timers/promises';
import { DAY, SECOND, toIso } from '@/lib/base/time';
import { copySessions } from './support/copy-sessions';
import { formatNumber, percentile, repeated, report, timeOf } from './support/figures';
import type { Harness } from './support/harness';
import type { Server } from './support/server';
import { writeSessions } from './support/traffic';

const INGESTED = 2000;
const ROUNDS = 100;

function routesAt(now: number): Record<string, string> {
  const range = `from=${toIso(now - 90 * DAY)}&timeZone=Europe/Berlin`;
  return {
    overview: '/overview',
    'session list': '/sessions',
    'session list, failed in one project': '/sessions?status=failed&project=checkout',
    'session list, most expensive first': '/sessions?sort=cost',
    'the filters’ choices': '/filters',
    'search for a common word': '/sessions?q=vitest',
    'search for a rare phrase': '/sessions?q=gift+cards+review',
    'search that finds nothing': '/sessions?q=zebra',
    'costs by project': `/costs?groupBy=project&${range}`,
    'costs by day and project': `/costs?groupBy=day&thenBy=project&${range}`,
    'costs by host': `/costs?groupBy=host&${range}`,
    'costs by user': `/costs?groupBy=user&${range}`,
    'costs by job': `/costs?groupBy=job&${range}`,
    'costs by label': `/costs?groupBy=label:team&${range}`,
    'costs by day and host': `/costs?groupBy=day&thenBy=host&${range}`,
    'the most expensive sessions': `/costs/sessions?limit=10&${range}`,
    'where the money went': `/costs/review?${range}`,
  };
}

async function p95sOf(server: Server, routes: string[]): Promise<number[]> {
  const headers = await server.signIn();
  const p95s: number[] = [];
  for (const route of routes) {
    // A baseline refuses the groupings that it lacks, and has no figure for them.
    const { statusCode } = (await server.open(route, headers)).resume();
    const times = await repeated(statusCode === 400 ? 0 : ROUNDS + 2, () => timeOf(() => server.fetch(route, headers)));
    p95s.push(percentile(times.slice(2), 0.95));
  }
  return p95s;
}

/** Measures the main API queries at two database sizes. Nearly all of the sessions fall within the 90 days queried. */
export async function queries(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const server = await harness.server(database);
  for (let host = 0; host < 20; host++) {
    const folder = harness.folder();
    writeSessions(folder, `host ${host}`, INGESTED / 20, 89 * DAY - host * 20_000 * SECOND);
    await harness
      .runvigil(['import', '--label', `team=team-${host % 5}`, folder], {
        RUNVIGIL_HOST_NAME: `host-${host}`,
        ...server.agentVariables,
      })
      .succeeds();
  }
  await database.sql`update sources set user_name = 'user of ' || host_id`;
  const routes = routesAt(Date.now());
  const results: number[][] = [];
  for (const [first, last] of [
    [1, 4],
    [5, 49],
  ] as const) {
    await copySessions(database.sql, first, last);
    const [size] =
      await database.sql`select (select count(*)::int from sessions) as sessions, (select count(*)::int from messages) as messages`;
    report('size', `${formatNumber(size?.sessions)} sessions, ${formatNumber(size?.messages)} usage rows`);
    await sleep(SECOND);
    results.push(await p95sOf(server, Object.values(routes)));
  }
  for (const [index, what] of Object.keys(routes).entries()) {
    const [small = 0, large = 0] = results.map((p95s) => p95s[index]);
    report(what, large, `ms at p95, ${formatNumber(large / small)} times the ${formatNumber(small)} at a tenth`);
  }
}
