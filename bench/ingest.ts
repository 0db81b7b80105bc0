// Measures how fast a server takes events in: from senders that have their batches ready, and from `import`.
import { DAY, SECOND } from '@/lib/base/time';
import { formatNumber, report, timeOf } from './support/figures';
import type { Harness } from './support/harness';
import type { Server } from './support/server';
import { writeSessions } from './support/traffic';
import { eventsIn, send, type Workload, workloadOf } from './support/workload';

const SENDERS = 4;
const SESSIONS_EACH = 600;
const WARM_UP_SESSIONS = 200;
const IMPORTED_SESSIONS = 2400;

async function warmServer(harness: Harness, hasPostgres: boolean): Promise<Server> {
  const server = await harness.server(hasPostgres ? await harness.postgres() : undefined);
  await send(server, [await workloadOf(harness, 'warm-up', WARM_UP_SESSIONS)]);
  return server;
}

export async function ingest(harness: Harness): Promise<void> {
  const workloads: Workload[] = [];
  for (let sender = 0; sender < SENDERS; sender++)
    workloads.push(await workloadOf(harness, `sender ${sender}`, SESSIONS_EACH));
  const events = eventsIn(workloads);
  for (const [database, hasPostgres] of Object.entries({ Postgres: true, 'the embedded database': false })) {
    const server = await warmServer(harness, hasPostgres);
    const cpuBefore = server.program.cpuMs;
    const rate = await send(server, workloads);
    const microseconds = (1000 * (server.program.cpuMs - cpuBefore)) / events;
    report(
      `${formatNumber(events)} events into ${database}`,
      rate,
      `events/s, with ${formatNumber(microseconds)} µs of the server’s CPU for each`,
    );
    await harness.cleanUp();
  }
}

export async function importing(harness: Harness): Promise<void> {
  for (const content of ['full', 'none']) {
    const [folder, server] = [harness.folder(), await warmServer(harness, true)];
    writeSessions(folder, 'import', IMPORTED_SESSIONS, DAY);
    const ms = await timeOf(() =>
      harness.runvigil(['import', '--content', content, folder], server.agentVariables).succeeds(),
    );
    report(`${formatNumber(IMPORTED_SESSIONS)} sessions with --content ${content}`, ms / SECOND, 's');
    await harness.cleanUp();
  }
}
