// Measures the delay from a line of output to the screen, with and without load.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { SECOND } from '@/lib/base/time';
import type { Overview } from '@/lib/views/sessions/overview';
import { formatNumber, median, percentile, repeated, report, until } from './support/figures';
import { Fleet } from './support/fleet';
import type { Harness } from './support/harness';
import { viewOverview } from './support/viewer';

const SESSIONS = 1000;
const VIEWERS = 50;
const HOSTS = 10;
const STEP_EVERY_MS = 20 * SECOND;
const PROBES = 60;

/** The warm-up lets V8 compile the hot code, as it would have in a server that has run for a while. */
const WARM_UP_MS = 60 * SECOND;

/**
 * This runs in the page. It does not poll, because that would keep the browser drawing frames on the cores being
 * measured.
 */
function frameWith(title: string): Promise<number> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(`main a[title^="${title}"]`)) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(Date.now()));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}

/** Returns the time from writing a new run's first lines to the frame in which the overview shows its title. */
async function probe(page: Page, fleet: Fleet, title: string): Promise<number> {
  const shown = page.evaluate(frameWith, title);
  await sleep(fleet.random.between(300, 900));
  const writtenAt = Date.now();
  const { session, write } = fleet.begin(title);
  const shownAt = await shown;
  write(session.end());
  return shownAt - writtenAt;
}

export async function latency(harness: Harness): Promise<void> {
  const server = await harness.server(await harness.postgres());
  const [fleet, page] = [new Fleet(harness, server, HOSTS), await harness.page(server)];
  async function measure(what: string, probes: number): Promise<void> {
    const times = await repeated(probes, (round) => probe(page, fleet, `Probe ${round} of ${probes}.`));
    report(what, percentile(times, 0.95), `ms at p95, ${formatNumber(median(times))} at the median`);
  }
  await sleep(3 * SECOND);
  await measure('line to screen, with nothing else going on', PROBES / 3);

  fleet.fill(SESSIONS);
  await until('all are live', async () => {
    const { live, attention } = await server.api<Overview>('/overview');
    return live.total + attention.total >= SESSIONS;
  });
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const load = [
    fleet.work(STEP_EVERY_MS, stop.signal),
    ...Array.from({ length: VIEWERS - 1 }, () => viewOverview(server, stop.signal)),
  ];
  await sleep(WARM_UP_MS);
  await measure(`with ${formatNumber(SESSIONS)} live sessions and ${VIEWERS} viewers`, PROBES);
  stop.abort();
  await Promise.all(load);
}
