// Lets a baseline store a million events, then kills this build while it converts them, and checks that all are kept.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Sql } from 'postgres';
import { HOUR, SECOND } from '@/lib/base/time';
import { STATE_VERSION } from '@/lib/sessions/fold/state';
import { formatNumber, report, until } from './support/figures';
import { Harness } from './support/harness';
import { longestStall } from './support/stalls';
import { countEvents, countUncompacted, totalBytes } from './support/storage';
import { send, workloadOf } from './support/workload';

const EVENTS = Number(process.env.BENCH_EVENTS ?? 1_000_000);
const SESSIONS_EACH = 1000;
const KILLS = 3;

async function totalsOf(sql: Sql): Promise<object | undefined> {
  const [totals] = await sql`select count(*)::int as sessions, sum(cost_nanos)::float8 as nanos,
    sum(tool_calls)::int as calls from sessions`;
  return totals;
}

export async function conversion(harness: Harness): Promise<void> {
  if (!process.env.BENCH_BASELINE) throw new Error('Set BENCH_BASELINE to a built checkout of an earlier release.');
  const baseline = new Harness(process.env.BENCH_BASELINE);
  harness.defer(() => baseline.cleanUp());
  const { sql, ...database } = await harness.postgres();
  const old = await baseline.server(database);
  let events = 0;
  while (events < EVENTS) {
    const workload = await workloadOf(baseline, `from ${events}`, SESSIONS_EACH);
    await send(old, [workload]);
    events += workload.events;
  }
  await baseline.cleanUp();
  const [before, bytesBefore] = [await totalsOf(sql), await totalBytes(sql)];

  const began = performance.now();
  const server = await harness.server(database);
  report(`the first start on ${formatNumber(events)} events`, (performance.now() - began) / SECOND, 's');
  for (let kill = 0; kill < KILLS; kill++) {
    await sleep(10 * SECOND);
    await server.program.kill();
    await server.start();
  }
  let mostBytes = 0;
  async function isConverted(): Promise<boolean> {
    await sleep(5 * SECOND);
    mostBytes = Math.max(mostBytes, await totalBytes(sql));
    const outdated = await sql`select from sessions where state_version < ${STATE_VERSION} limit 1`;
    return outdated.length === 0 && (await countUncompacted(sql)) === 0;
  }
  const stall = await longestStall(server, () => until('all is converted', isConverted, HOUR));
  report('converted after', (performance.now() - began) / SECOND, `s; longest stall ${formatNumber(stall)} ms`);

  const [after, stored] = [await totalsOf(sql), await countEvents(sql)];
  if (stored !== events || !isDeepStrictEqual(after, before))
    throw new Error(`Before: ${events} events, ${JSON.stringify(before)}. After: ${stored}, ${JSON.stringify(after)}.`);
  await server.program.kill();
  await sql`vacuum full`;
  const sizes = [bytesBefore, mostBytes, await totalBytes(sql)].map((bytes) => formatNumber(bytes / 1e9));
  report('GB before, at the most, and in use afterwards', sizes.join(', '));
}
