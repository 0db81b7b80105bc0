// Measures whether a new event costs more to ingest in a long session than in a short one, and holds up other requests.
import { randomUUID } from 'node:crypto';
import { Random } from '@/cli/demo/random';
import { DAY, MINUTE } from '@/lib/base/time';
import { formatNumber, median, report, timeOf, until } from './support/figures';
import type { Harness } from './support/harness';
import { LiveSource } from './support/live-source';
import type { Server } from './support/server';
import { longestStall } from './support/stalls';
import { countPending } from './support/storage';
import { asTranscript, Session } from './support/traffic';

const SIZES = [1000, 100_000];
const STARTED_AT = Date.now() - 12 * DAY;
const SUBAGENT_STEPS = 10;

interface Run {
  session: Session;
  source: LiveSource;
  turns: number;
}

interface Kind {
  rounds: number;
  /** Returns the time that the server took to answer. */
  send(server: Server, run: Run): Promise<number>;
}

/** Sends a transcript of a subagent that worked at this time, from a new source. */
function sendSubagent(server: Server, { session }: Run, at: number, steps: number): Promise<number> {
  const agentId = randomUUID();
  const subagent = new Session(new Random(agentId), at, session.cli.project);
  const log = Array.from({ length: steps }, () => subagent.step()).join('') + subagent.cli.answer('Done.');
  const transcript = asTranscript(log, subagent, { sessionId: session.cli.sessionId, isSidechain: true, agentId });
  return new LiveSource(agentId, 'file').send(server, transcript);
}

/** Sends a turn's result, and begins the next turn. */
async function endTurn(server: Server, run: Run): Promise<number> {
  const ms = await run.source.send(server, run.session.cli.result({ result_index: run.turns++ }));
  await run.source.send(server, run.session.begin());
  return ms;
}

const recently = ({ session }: Run): number => (session.clock as number) - 10 * MINUTE;
const halfway = ({ session }: Run): number => Math.round((STARTED_AT + (session.clock as number)) / 2);

const KINDS: Record<string, Kind> = {
  'a call and its result': { rounds: 30, send: (server, { source, session }) => source.send(server, session.step()) },
  'the result of a turn as long as the session': { rounds: 1, send: endTurn },
  'the result of a later turn': { rounds: 15, send: endTurn },
  'an event that is 10 minutes late': { rounds: 3, send: (server, run) => sendSubagent(server, run, recently(run), 0) },
  'a new subagent’s transcript': {
    rounds: 3,
    send: (server, run) => sendSubagent(server, run, recently(run), SUBAGENT_STEPS),
  },
  'an event from half the session ago': {
    rounds: 1,
    send: (server, run) => sendSubagent(server, run, halfway(run), 0),
  },
};

export async function growth(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const server = await harness.server(database);
  const runs: Run[] = [];
  for (const size of SIZES) {
    const [session, source] = [new Session(new Random(`of ${size}`), STARTED_AT), new LiveSource(`source ${size}`)];
    await source.send(server, session.begin() + Array.from({ length: size / 2 }, () => session.step()).join(''));
    runs.push({ session, source, turns: 0 });
  }
  await database.sql`analyze`;

  for (const [what, { rounds, send }] of Object.entries(KINDS)) {
    const times = runs.map((): number[] => []);
    let backgroundMs = 0;
    const stall = await longestStall(server, async () => {
      for (let round = 0; round < rounds; round++) {
        for (const [index, run] of runs.entries()) {
          await run.source.send(server, run.session.step());
          times[index]?.push(await send(server, run));
          if ((await countPending(database.sql)) === 0) continue;
          const isFolded = async (): Promise<boolean> => (await countPending(database.sql)) === 0;
          backgroundMs = Math.max(backgroundMs, await timeOf(() => until('the events are folded', isFolded)));
        }
      }
    });
    const [short, long] = times.map(
      (own, index) => `${formatNumber(median(own))} ms at ${formatNumber(SIZES[index] ?? 0)} events`,
    );
    const background = backgroundMs > 0 ? `, then ${formatNumber(backgroundMs)} ms in the background` : '';
    report(what, `${short}, ${long}${background}; longest stall ${formatNumber(stall)} ms`);
  }
}
