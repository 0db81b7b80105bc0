import { chromium } from 'playwright-core';
import { PROJECTS } from '@/cli/demo/fleet';
import { Random } from '@/cli/demo/random';
import { SimulatedCli } from '@/cli/demo/simulated-cli';
import { workOn } from '@/cli/demo/work';

export function longSession(events: number): string {
  const random = new Random('long session');
  let clock = Date.UTC(2026, 0);
  const cli = new SimulatedCli(random.pick(PROJECTS), 'build-01', random, () => clock);
  const lines = [cli.init()];
  for (let count = 1; count < events; count += lines.slice(-2).join('').split('\n').length - 1) {
    const use = random.pick(workOn(`src/part-${count}.ts`));
    clock += 2000;
    if (cli.isContextFull) lines.push(cli.compaction());
    lines.push(cli.call(use), cli.toolResult(use));
  }
  return lines.join('');
}

/** `open` loads the newest session's page afresh, and gives the time until its first row is drawn. */
export async function withOpener<Result>(
  signInLink: string,
  work: (open: () => Promise<number>) => Promise<Result>,
): Promise<Result> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium' });
  try {
    const page = await browser.newPage({ baseURL: new URL(signInLink).origin });
    await page.goto(signInLink);
    const { items } = await (await page.request.get('/api/v1/sessions')).json();
    return await work(async () => {
      await page.goto('about:blank');
      await page.goto(`/sessions/${items[0].id}`, { waitUntil: 'commit' });
      const drawnAt = await page.waitForFunction(() => document.querySelector('li[data-index]') && performance.now());
      await page.getByRole('region', { name: 'Context and cost by step' }).waitFor();
      return Number(await drawnAt.jsonValue());
    });
  } finally {
    await browser.close();
  }
}
