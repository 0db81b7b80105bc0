import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import type { Sql } from 'postgres';
import { chunksOf } from '@/lib/base/collections';
import { DAY, SECOND } from '@/lib/base/time';
import { figure, report, timeOf } from './support/figures';
import type { Server } from './support/server';
import type { Stage } from './support/stage';
import { writeSessions } from './support/traffic';

const SENDERS = 4;
const SESSIONS_EACH = 600;
const EVENT_TABLES = ['events', 'event_contents'];

interface Share {
  folder: string;
  batches: Buffer[];
  events: number;
}

/** One host's logs, and the batches that its agent makes of them. */
async function shareOf(stage: Stage, seed: string, sessions: number): Promise<Share> {
  const folder = stage.folder();
  writeSessions(folder, seed, sessions, DAY);
  const agent = stage.runvigil(['import', '--dry-run', folder], {});
  const batches = (await agent.succeeds())
    .trim()
    .split('\n')
    .map((json) => gzipSync(json, { level: 1 }));
  return { folder, batches, events: Number(/[\d,]+/.exec(agent.stderr)?.[0].replaceAll(',', '')) };
}

const eventsIn = (shares: Share[]): number => shares.reduce((count, { events }) => count + events, 0);

async function send(server: Server, shares: Share[]): Promise<number> {
  const sendOwn = async ({ batches }: Share): Promise<void> => {
    for (const batch of batches) await server.ingest(batch);
  };
  return (eventsIn(shares) / (await timeOf(() => Promise.all(shares.map(sendOwn))))) * SECOND;
}

/** Into empty tables with the same indexes: the time to insert the rows in batches, and to COPY them. */
async function bareTimes(sql: Sql, tables: string[], batches: number): Promise<{ insertMs: number; copyMs: number }> {
  const times = { insertMs: 0, copyMs: 0 };
  for (const table of tables) {
    await sql`create table bare (like ${sql(table)} including all)`;
    const rows = await sql`select row_to_json(whole.*)::text as row from ${sql(table)} as whole`;
    const pieces = chunksOf(
      rows.map(({ row }) => row),
      Math.max(1, Math.ceil(rows.length / batches)),
    ).map((some) => `[${some.join()}]`);
    const insert = async (): Promise<void> => {
      for (let piece = pieces.pop(); piece; piece = pieces.pop())
        await sql`insert into bare select * from json_populate_recordset(null::bare, ${piece}::text::json)`;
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
    const { insertMs, copyMs } = await bareTimes(sql, names, batches);
    const bare = (events / insertMs) * SECOND;
    report(
      `a bare insert of ${what}`,
      bare,
      `events/s, of which ingest has ${figure((100 * rate) / bare)}%; COPY ${figure((events / copyMs) * SECOND)}`,
    );
  }
  const gigabytes = (some: (typeof tables)[number][]): number =>
    some.reduce((all, { bytes }) => all + bytes, 0) / events / 1000;
  report(
    'disk for a million events',
    gigabytes(tables),
    `GB, of which content ${figure(gigabytes(tables.filter(({ name }) => /contents|search/.test(name))))}`,
  );
}

export async function ingest(stage: Stage): Promise<void> {
  const warmUp = [await shareOf(stage, 'warm-up', 200)];
  const shares: Share[] = [];
  for (let sender = 0; sender < SENDERS; sender++) shares.push(await shareOf(stage, `sender ${sender}`, SESSIONS_EACH));
  async function withWarmServer(
    hasPostgres: boolean,
    measure: (server: Server, sql: Sql) => Promise<void>,
  ): Promise<void> {
    const database = hasPostgres ? await stage.postgres() : undefined;
    const server = await stage.server(database);
    await send(server, warmUp);
    await measure(server, database?.sql as Sql);
    await server.program.kill();
    database?.crash();
  }

  await withWarmServer(true, async (server, sql) => {
    const rate = await send(server, shares);
    report(`${figure(eventsIn(shares))} events over HTTP into Postgres`, rate, 'events/s');
    await reportBaselines(sql, rate, Math.ceil(eventsIn(shares) / 1000));
  });
  await withWarmServer(true, async (server) => {
    const ms = await timeOf(() =>
      Promise.all(shares.map(({ folder }) => stage.runvigil(['import', folder], server.agentVariables).succeeds())),
    );
    report(
      'the same with the agents parsing and redacting on this machine',
      (eventsIn(shares) / ms) * SECOND,
      'events/s',
    );
  });
  await withWarmServer(false, async (server) =>
    report('over HTTP into the embedded database', await send(server, shares), 'events/s'),
  );
}
