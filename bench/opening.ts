import fs from 'node:fs';
import path from 'node:path';
import { Random } from '@/cli/demo/random';
import { DAY } from '@/lib/base/time';
import { figure, median, repeated, report } from './support/figures';
import type { Stage } from './support/stage';
import { Session } from './support/traffic';

const ROUNDS = 15;

/** From the start of a fresh page load to the frame with the transcript's first row. */
export async function opening(stage: Stage): Promise<void> {
  const server = await stage.server(await stage.postgres());
  const page = await stage.page(server);
  for (const events of [40, 20_000]) {
    const [session, file] = [
      new Session(new Random(`of ${events}`), Date.now() - 5 * DAY),
      path.join(stage.folder(), 'log.jsonl'),
    ];
    fs.writeFileSync(file, session.whole(events / 2));
    await stage.runvigil(['import', file], server.agentVariables).succeeds();
    const times = await repeated(ROUNDS, async () => {
      await page.goto('about:blank');
      await page.goto(`/sessions/${session.cli.sessionId}`, { waitUntil: 'commit' });
      const drawnAt = await page.waitForFunction(() => document.querySelector('li[data-index]') && performance.now());
      await page.getByRole('region', { name: 'Context and cost by step' }).waitFor();
      return Number(await drawnAt.jsonValue());
    });
    report(`opening a session of ${figure(events)} events`, median(times), 'ms');
  }
}
