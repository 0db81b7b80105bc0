// Measures whether a new event costs more to ingest in a long session than in a short one.
import { gzipSync } from 'node:zlib';
import { locator } from '@/agent/host/project';
import { Random } from '@/cli/demo/random';
import { chunksOf } from '@/lib/base/collections';
import { DAY } from '@/lib/base/time';
import { StreamReader } from '@/lib/stream/reader';
import type { Batch } from '@/lib/wire/batch';
import { WIRE_VERSION } from '@/lib/wire/limits';
import { formatNumber, report, timeOf } from './support/figures';
import type { Harness } from './support/harness';
import type { Server } from './support/server';
import { Session } from './support/traffic';

const SIZES = [500, 50_000];
const ROUNDS = 60;
const HOST = { id: 'host', name: 'host', agentVersion: '0', ephemeral: false };

/**
 * Returns a function that parses lines with the agent's reader, sends them, and returns the time that the server took.
 */
function senderTo(server: Server, id: string): (lines: string) => Promise<number> {
  const reader = new StreamReader({ privacy: { patterns: [], hashKey: 'key' }, locate: locator({}) });
  return async (lines) => {
    let ms = 0;
    for (const events of chunksOf(reader.push(Buffer.from(lines), Date.now()), 1000)) {
      const source = {
        id,
        kind: 'child' as const,
        history: false,
        ended: false,
        skippedLines: 0,
        currentAt: Date.now(),
      };
      const batch: Batch = { version: WIRE_VERSION, sentAt: Date.now(), host: HOST, parts: [{ source, events }] };
      const body = gzipSync(JSON.stringify(batch));
      ms += await timeOf(() => server.ingest(body));
    }
    return ms;
  };
}

export async function growth(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const server = await harness.server(database);
  const runs = SIZES.map((size) => ({
    size,
    session: new Session(new Random(`of ${size}`), Date.now() - 10 * DAY),
    send: senderTo(server, `source ${size}`),
  }));
  for (const { size, session, send } of runs)
    await send(session.begin() + Array.from({ length: size / 2 }, () => session.step()).join(''));
  await database.sql`analyze`;

  const kinds: Record<string, (session: Session) => string> = {
    'a call or its result': (session) => session.step(),
    'a turn’s result': ({ cli }) => cli.result({}),
  };
  for (const [what, linesOf] of Object.entries(kinds)) {
    const times = runs.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { session, send }] of runs.entries()) {
        await send(session.step());
        for (const line of linesOf(session).split(/(?<=\n)/)) times[index]?.push(await send(line));
      }
    }
    const [short = 0, long = 0] = times.map((own) => own.reduce((all, ms) => all + ms) / own.length);
    report(
      what,
      long,
      `ms on average in a session of ${formatNumber(SIZES[1] as number)} events, ${formatNumber(short)} in one of ${SIZES[0]}`,
    );
  }
}
