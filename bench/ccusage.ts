// Compares the time to get a month's costs from Runvigil and from ccusage, on the same transcripts.
import fs from 'node:fs';
import path from 'node:path';
import { DAY, toIso } from '@/lib/base/time';
import type { CostReport } from '@/lib/views/costs/report';
import { npm } from '@/scripts/npm.js';
import { formatNumber, median, repeated, report, timeOf } from './support/figures';
import type { Harness } from './support/harness';
import { asTranscript, writeSessions } from './support/traffic';

const VERSION = '20.0.24';
const SESSIONS = 2320;
const ROUNDS = 5;

export async function againstCcusage(harness: Harness): Promise<void> {
  const [tools, CLAUDE_CONFIG_DIR] = [harness.folder(), harness.folder()];
  await npm(tools, 'install', '--prefix', tools, `ccusage@${VERSION}`);
  const folder = path.join(CLAUDE_CONFIG_DIR, 'projects/-demo');
  fs.mkdirSync(folder, { recursive: true });
  writeSessions(folder, 'transcripts', SESSIONS, 29 * DAY, asTranscript);
  const bytes = fs.readdirSync(folder).reduce((all, name) => all + fs.statSync(path.join(folder, name)).size, 0);

  const scan = (): Promise<string> =>
    harness
      .start([path.join(tools, 'node_modules/.bin/ccusage'), 'claude', 'daily', '--instances', '--offline', '--json'], {
        CLAUDE_CONFIG_DIR,
      })
      .succeeds();
  const ccusageTokens = JSON.parse(await scan()).totals.cacheReadTokens;
  const scanMs = median(await repeated(ROUNDS, () => timeOf(scan)));
  report(`ccusage ${VERSION} over ${formatNumber(bytes / 1e6)} MB`, scanMs, 'ms');

  const server = await harness.server(await harness.postgres());
  const importMs = await timeOf(() =>
    harness.runvigil(['import', '--content', 'none', folder], server.agentVariables).succeeds(),
  );
  report('import --content none', importMs, `ms, ${formatNumber(importMs / scanMs)} times as long`);

  const from = toIso(Date.now() - 30 * DAY);
  const fetchReport = (): Promise<CostReport> => server.api(`/costs?groupBy=project&from=${from}`);
  if ((await fetchReport()).total.tokens.cacheRead !== ccusageTokens)
    throw new Error('The two tools do not count the same tokens.');
  const variables = { ...server.agentVariables, RUNVIGIL_TOKEN: await server.token('read') };
  const print = (): Promise<string> => harness.runvigil(['report', '--from', from], variables).succeeds();
  for (const [what, work] of Object.entries({ 'from the API': fetchReport, 'from runvigil report': print })) {
    const ms = median(await repeated(3 * ROUNDS, () => timeOf(work)));
    report(`the month by project, ${what}`, ms, `ms, ${formatNumber(scanMs / ms)} times as fast`);
  }
}
