// Prepares the batches that agents would send, so that a benchmark can time the server alone.
import { gzipSync } from 'node:zlib';
import { DAY, SECOND } from '@/lib/base/time';
import { timeOf } from './figures';
import type { Harness } from './harness';
import type { Server } from './server';
import { writeSessions } from './traffic';

export interface Workload {
  batches: Buffer[];
  events: number;
}

/** Writes one host's logs, and returns the batches that its agent makes from them. */
export async function workloadOf(harness: Harness, seed: string, sessions: number): Promise<Workload> {
  const folder = harness.folder();
  writeSessions(folder, seed, sessions, DAY);
  const agent = harness.runvigil(['import', '--dry-run', folder], {});
  const batches = (await agent.succeeds())
    .trim()
    .split('\n')
    .map((json) => gzipSync(json, { level: 1 }));
  return { batches, events: Number(/(?<=Would send )[\d,]+/.exec(agent.stderr)?.[0].replaceAll(',', '')) };
}

export const eventsIn = (workloads: Workload[]): number => workloads.reduce((count, { events }) => count + events, 0);

/** Sends each workload from a sender of its own, and returns the events per second. */
export async function send(server: Server, workloads: Workload[]): Promise<number> {
  const sendOwn = async ({ batches }: Workload): Promise<void> => {
    for (const batch of batches) await server.ingest(batch);
  };
  return (eventsIn(workloads) / (await timeOf(() => Promise.all(workloads.map(sendOwn))))) * SECOND;
}
