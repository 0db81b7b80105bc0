import path from 'node:path';
import type { Part, Receipt } from '@/lib/wire/batch';
import { type AgentOptions, createAgent } from '../agent';
import { delayAfter, pause } from '../delivery/backoff';
import { sayIfSetAside } from '../delivery/client';
import { drain, isAbandoned } from '../delivery/drain';
import { messageOf, warn, warnOnce } from '../errors';
import { statOf, targetOf } from '../files/targets';
import { type Env, transcriptsFolder } from '../host/home';
import { keepMemorySmall } from '../host/lean';
import { Bookmarks } from '../watch/bookmarks';
import { Finder } from '../watch/finder';
import { Watcher } from '../watch/watcher';

const ROUND_MS = 1000;

/** Lets a burst of writes become one batch. */
const GATHER_MS = 50;

/** Follows the paths until `signal` aborts. No outage ends it. */
export async function watch(given: string[], options: AgentOptions, env: Env, signal: AbortSignal): Promise<void> {
  keepMemorySmall();
  const paths = given.length > 0 ? given : [transcriptsFolder(env)];
  const agent = createAgent(
    { ...options, content: options.content ?? (given.length > 0 ? undefined : 'none') },
    env,
    'alone',
  );
  const sayOnce = warnOnce();
  const send = async (parts: Part[]): Promise<Receipt> => {
    const receipt = await agent.client.send(parts, signal);
    sayIfSetAside(receipt, sayOnce);
    return receipt;
  };

  let nap = new AbortController();
  signal.addEventListener('abort', () => nap.abort());
  const finder = new Finder(paths, agent.home, () => nap.abort());
  const bookmarks = new Bookmarks(options.dryRun ? undefined : path.join(agent.home, 'offsets'));
  const watcher = new Watcher(agent, finder, bookmarks, send);
  agent.unreadBytes = () => watcher.behindBytes;
  for (const one of paths)
    warn(statOf(one) || targetOf(one).kind === 'glob' ? `Watching ${one}` : `Waiting for ${one} to appear`);

  let trouble: { failures: number; message: string } | undefined;
  while (!signal.aborted) {
    nap = new AbortController();
    const began = performance.now();
    try {
      await watcher.round(Date.now);
      if (agent.spool) await drain(agent.spool, agent.spool.list().filter(isAbandoned), send);
      if (trouble) warn('Delivering again.');
      trouble = undefined;
      // What was written during the round has been gathering already.
      const gatheredMs = nap.signal.aborted ? performance.now() - began : 0;
      await pause(ROUND_MS, nap.signal);
      await pause(Math.max(0, GATHER_MS - gatheredMs), signal);
    } catch (error) {
      if (!signal.aborted && trouble?.message !== messageOf(error))
        warn(`${messageOf(error)} Nothing is lost; trying again.`);
      trouble = { failures: (trouble?.failures ?? 0) + 1, message: messageOf(error) };
      await pause(delayAfter(trouble.failures, error), signal);
    }
  }
  finder.close();
  await bookmarks.written;
}
