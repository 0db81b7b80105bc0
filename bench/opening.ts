import fs from 'node:fs';
import path from 'node:path';
import { Random } from '@/cli/demo/random';
import { DAY } from '@/lib/base/time';
import { formatNumber, median, repeated, report } from './support/figures';
import type { Harness } from './support/harness';
import { Session } from './support/traffic';

const ROUNDS = 15;

/** Measures the time from the start of a session page's load to the frame that shows the transcript's first row. */
export async function opening(harness: Harness): Promise<void> {
  const server = await harness.server(await harness.postgres());
  const page = await harness.page(server);
  for (const events of [40, 20_000]) {
    const [session, file] = [
      new Session(new Random(`of ${events}`), Date.now() - 5 * DAY),
      path.join(harness.folder(), 'log.jsonl'),
    ];
    fs.writeFileSync(file, session.whole(events / 2));
    await harness.runvigil(['import', file], server.agentVariables).succeeds();
    const times = await repeated(ROUNDS, async () => {
      await page.goto('about:blank');
      await page.goto(`/sessions/${session.cli.sessionId}`, { waitUntil: 'commit' });
      const drawnAt = await page.waitForFunction(() => document.querySelector('li[data-index]') && performance.now());
      await page.getByRole('region', { name: 'Context and cost by step' }).waitFor();
      return Number(await drawnAt.jsonValue());
    });
    report(`opening a session of ${formatNumber(events)} events`, median(times), 'ms');
  }
}
