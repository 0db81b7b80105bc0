// Measures the disk that an event takes once its session is at rest, whether it was imported or arrived live.
import type { Sql } from 'postgres';
import { Random } from '@/cli/demo/random';
import { DAY } from '@/lib/base/time';
import type { Part } from '@/lib/wire/batch';
import { formatNumber, report, until } from './support/figures';
import type { Harness } from './support/harness';
import { LiveSource, sendParts } from './support/live-source';
import type { Server } from './support/server';
import { countUncompacted, tableSizes, totalBytes } from './support/storage';
import { Session } from './support/traffic';
import { send, workloadOf } from './support/workload';

const SESSIONS = 1000;
const LIVE_AT_ONCE = 100;
const LARGEST_TABLES = 6;

async function sendImported(harness: Harness, server: Server): Promise<number> {
  const workload = await workloadOf(harness, 'disk', SESSIONS);
  await send(server, [workload]);
  return workload.events;
}

/** Each batch holds the next two events of every session that is running. */
async function sendLive(_harness: Harness, server: Server): Promise<number> {
  const random = new Random('disk');
  let events = 0;
  for (let first = 0; first < SESSIONS; first += LIVE_AT_ONCE) {
    const runs = Array.from({ length: LIVE_AT_ONCE }, (_, index) => ({
      source: new LiveSource(`source ${first + index}`),
      lines: new Session(random, Date.now() - DAY + (first + index) * (DAY / 2 / SESSIONS)).whole().split(/(?<=\n)/),
    }));
    while (runs.some(({ lines }) => lines.length > 0)) {
      const parts: Part[] = runs.flatMap(({ source, lines }) =>
        source.partsOf(lines.splice(0, 2).join(''), lines.length === 0),
      );
      events += parts.reduce((count, part) => count + part.events.length, 0);
      await sendParts(server, parts);
    }
  }
  return events;
}

/** Postgres reuses the space of deleted rows, so the tables are rewritten to leave that space out. */
async function bytesInUse(sql: Sql): Promise<number> {
  await sql`vacuum full`;
  return totalBytes(sql);
}

export async function disk(harness: Harness): Promise<void> {
  for (const [how, sendAll] of Object.entries({ imported: sendImported, live: sendLive })) {
    const database = await harness.postgres();
    const server = await harness.server(database);
    const empty = await bytesInUse(database.sql);
    const events = await sendAll(harness, server);
    await until('the sessions are compacted', async () => (await countUncompacted(database.sql)) === 0);
    await server.program.kill();
    const allocated = (await totalBytes(database.sql)) - empty;
    const used = (await bytesInUse(database.sql)) - empty;
    report(`an event, ${how}`, used / events, `bytes, or ${formatNumber(allocated / events)} with the free space`);
    const largest = (await tableSizes(database.sql)).slice(0, LARGEST_TABLES);
    report('of which', largest.map(({ name, bytes }) => `${name} ${Math.round(bytes / events)}`).join(', '));
    await harness.cleanUp();
  }
}
