// Measures ingest throughput and disk use, and compares the throughput with plain inserts of the same rows.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import type { Sql } from 'postgres';
import { chunksOf } from '@/lib/base/collections';
import { DAY, SECOND } from '@/lib/base/time';
import { formatNumber, report, timeOf } from './support/figures';
import type { Harness } from './support/harness';
import type { Server } from './support/server';
import { writeSessions } from './support/traffic';

const SENDERS = 4;
const SESSIONS_EACH = 600;
const EVENT_TABLES = ['events', 'event_contents'];

interface Workload {
  folder: string;
  batches: Buffer[];
  events: number;
}

/** Writes one host's logs, and returns them with the batches that its agent makes from them. */
async function workloadOf(harness: Harness, seed: string, sessions: number): Promise<Workload> {
  const folder = harness.folder();
  writeSessions(folder, seed, sessions, DAY);
  const agent = harness.runvigil(['import', '--dry-run', folder], {});
  const batches = (await agent.succeeds())
    .trim()
    .split('\n')
    .map((json) => gzipSync(json, { level: 1 }));
  return { folder, batches, events: Number(/[\d,]+/.exec(agent.stderr)?.[0].replaceAll(',', '')) };
}

const eventsIn = (workloads: Workload[]): number => workloads.reduce((count, { events }) => count + events, 0);

async function send(server: Server, workloads: Workload[]): Promise<number> {
  const sendOwn = async ({ batches }: Workload): Promise<void> => {
    for (const batch of batches) await server.ingest(batch);
  };
  return (eventsIn(workloads) / (await timeOf(() => Promise.all(workloads.map(sendOwn))))) * SECOND;
}

/** Times a batched insert and a COPY of the same rows into empty tables with the same indexes. */
async function baselineTimes(
  sql: Sql,
  tables: string[],
  batches: number,
): Promise<{ insertMs: number; copyMs: number }> {
  const times = { insertMs: 0, copyMs: 0 };
  for (const table of tables) {
    await sql`create table bare (like ${sql(table)} including all)`;
    const rows = await sql`select row_to_json(whole.*)::text as row from ${sql(table)} as whole`;
    const chunks = chunksOf(
      rows.map(({ row }) => row),
      Math.max(1, Math.ceil(rows.length / batches)),
    ).map((some) => `[${some.join()}]`);
    const insert = async (): Promise<void> => {
      for (let chunk = chunks.pop(); chunk; chunk = chunks.pop())
        await sql`insert into bare select * from json_populate_recordset(null::bare, ${chunk}::text::json)`;
    };
    times.insertMs += await timeOf(() => Promise.all(Array.from({ length: SENDERS }, insert)));

    const text = await buffer(await sql`copy bare to stdout`.readable());
    await sql`truncate bare`;
    times.copyMs += await timeOf(async () => pipeline(Readable.from(text), await sql`copy bare from stdin`.writable()));
    await sql`drop table bare`;
  }
  return times;
}

async function reportBaselines(sql: Sql, rate: number, batches: number): Promise<void> {
  const [{ events } = {}] = await sql`select count(*)::int as events from events`;
  const tables =
    await sql`select relname as name, pg_total_relation_size(relid)::float8 as bytes from pg_stat_user_tables where schemaname = 'public'`;
  for (const [what, names] of Object.entries({
    'the events and their content': EVENT_TABLES,
    'every row that ingest wrote': tables.map(({ name }) => name),
  })) {
    const { insertMs, copyMs } = await baselineTimes(sql, names, batches);
    const bare = (events / insertMs) * SECOND;
    report(
      `a bare insert of ${what}`,
      bare,
      `events/s, of which ingest has ${formatNumber((100 * rate) / bare)}%; COPY ${formatNumber((events / copyMs) * SECOND)}`,
    );
  }
  const gigabytes = (some: (typeof tables)[number][]): number =>
    some.reduce((all, { bytes }) => all + bytes, 0) / events / 1000;
  report(
    'disk for a million events',
    gigabytes(tables),
    `GB, of which content ${formatNumber(gigabytes(tables.filter(({ name }) => /contents|search/.test(name))))}`,
  );
}

export async function ingest(harness: Harness): Promise<void> {
  const warmUp = [await workloadOf(harness, 'warm-up', 200)];
  const workloads: Workload[] = [];
  for (let sender = 0; sender < SENDERS; sender++)
    workloads.push(await workloadOf(harness, `sender ${sender}`, SESSIONS_EACH));
  async function withWarmServer(
    hasPostgres: boolean,
    measure: (server: Server, sql: Sql) => Promise<void>,
  ): Promise<void> {
    const database = hasPostgres ? await harness.postgres() : undefined;
    const server = await harness.server(database);
    await send(server, warmUp);
    await measure(server, database?.sql as Sql);
    await server.program.kill();
    database?.crash();
  }

  await withWarmServer(true, async (server, sql) => {
    const rate = await send(server, workloads);
    report(`${formatNumber(eventsIn(workloads))} events over HTTP into Postgres`, rate, 'events/s');
    await reportBaselines(sql, rate, Math.ceil(eventsIn(workloads) / 1000));
  });
  await withWarmServer(true, async (server) => {
    const ms = await timeOf(() =>
      Promise.all(
        workloads.map(({ folder }) => harness.runvigil(['import', folder], server.agentVariables).succeeds()),
      ),
    );
    report(
      'the same with the agents parsing and redacting on this machine',
      (eventsIn(workloads) / ms) * SECOND,
      'events/s',
    );
  });
  await withWarmServer(false, async (server) =>
    report('over HTTP into the embedded database', await send(server, workloads), 'events/s'),
  );
}
