import path from 'node:path';
import { type AgentOptions, createAgent } from '../agent';
import { delayAfter, pause } from '../delivery/backoff';
import { warnIfRejected } from '../delivery/client';
import { drain, isAbandoned } from '../delivery/drain';
import { messageOf, warn, warnOnce } from '../errors';
import { statOf } from '../files/stat';
import { targetOf } from '../files/targets';
import { type Env, transcriptsFolder } from '../host/home';
import { keepMemorySmall } from '../host/memory';
import { Finder } from '../watch/finder';
import { OffsetStore } from '../watch/offsets';
import type { Send } from '../watch/restore-detector';
import { Watcher } from '../watch/watcher';

const ROUND_INTERVAL_MS = 1000;

/** Rounds begin at least this far apart, so that a busy host's writes share batches. */
const MIN_ROUND_GAP_MS = 50;

/** This short wait lets a burst of writes, such as the copying of a log, end before the file is read. */
const BURST_MS = 10;

/** Follows the paths until `signal` aborts. It keeps retrying through any outage. */
export async function watch(given: string[], options: AgentOptions, env: Env, signal: AbortSignal): Promise<void> {
  keepMemorySmall();
  const paths = given.length > 0 ? given : [transcriptsFolder(env)];
  const agent = createAgent(
    { ...options, content: options.content ?? (given.length > 0 ? undefined : 'none') },
    env,
    'standalone',
  );
  const warnOfRejection = warnOnce();
  const send: Send = async (parts, delivered) => {
    const receipt = await agent.client.send(parts, { signal, delivered });
    warnIfRejected(receipt, warnOfRejection);
    return receipt;
  };

  let wakeUp = new AbortController();
  signal.addEventListener('abort', () => wakeUp.abort());
  const finder = new Finder(paths, agent.home, () => wakeUp.abort());
  const offsets = new OffsetStore(options.dryRun ? undefined : path.join(agent.home, 'offsets'));
  const watcher = new Watcher(agent, finder, offsets, send);
  agent.unreadBytes = () => watcher.unreadBytes;
  for (const watched of paths)
    warn(
      statOf(watched) || targetOf(watched).kind === 'glob' ? `Watching ${watched}` : `Waiting for ${watched} to appear`,
    );

  let outage: { failures: number; message: string } | undefined;
  while (!signal.aborted) {
    wakeUp = new AbortController();
    const startedAt = performance.now();
    try {
      await watcher.round(Date.now);
      if (agent.spool) await drain(agent.spool, agent.spool.listDeliverable().filter(isAbandoned), send);
      if (outage) warn('Delivering again.');
      outage = undefined;
      await pause(ROUND_INTERVAL_MS, wakeUp.signal);
      await pause(Math.max(BURST_MS, startedAt + MIN_ROUND_GAP_MS - performance.now()), signal);
    } catch (error) {
      if (!signal.aborted && outage?.message !== messageOf(error))
        warn(`${messageOf(error)} Nothing is lost; trying again.`);
      outage = { failures: (outage?.failures ?? 0) + 1, message: messageOf(error) };
      await pause(delayAfter(outage.failures, error), signal);
    }
  }
  finder.close();
  await offsets.written;
}
