// Measures the import of a stream whose transcript is already stored, so that every event is merged with a copy.
import fs from 'node:fs';
import path from 'node:path';
import { Random } from '@/cli/demo/random';
import { DAY, SECOND } from '@/lib/base/time';
import { formatNumber, report, timeOf, until } from './support/figures';
import type { Harness } from './support/harness';
import { longestStall } from './support/stalls';
import { countPending } from './support/storage';
import { asTranscript, Session } from './support/traffic';

const SIZES = [5000, 20_000];

export async function copies(harness: Harness): Promise<void> {
  const database = await harness.postgres();
  const server = await harness.server(database);
  async function importWhole(text: string): Promise<void> {
    const file = path.join(harness.folder(), 'session.jsonl');
    fs.writeFileSync(file, text);
    await harness.runvigil(['import', file], server.agentVariables).succeeds();
    await until('the events are folded', async () => (await countPending(database.sql)) === 0);
  }
  for (const size of SIZES) {
    const session = new Session(new Random(`of ${size}`), Date.now() - 5 * DAY);
    const stream = session.whole(size / 2);
    await importWhole(asTranscript(stream, session));
    let ms = 0;
    const stall = await longestStall(server, async () => {
      ms = await timeOf(() => importWhole(stream));
    });
    report(`${formatNumber(size)} events`, ms / SECOND, `s; longest stall ${formatNumber(stall)} ms`);
  }
}
