import os from 'node:os';

const STOPPING: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const FORWARDED: NodeJS.Signals[] =
  process.platform === 'win32' ? STOPPING : [...STOPPING, 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** How long output may still flow after a request to stop. The writer has its last result to write, and the reader may never read again. */
export const LAST_WORDS_MS = 2000;

/** How a process ended. */
export type Ending = { code: number } | { signal: NodeJS.Signals };

export function onSignals(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of FORWARDED) process.on(signal, handle);
}

/** Resolves at the first signal that asks us to stop. */
export function stopRequested(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of STOPPING) process.on(signal, resolve);
  });
}

/** Ends this process the way that the command ended, so that the caller sees no difference. */
export function exitLike(ending: Ending): never {
  if ('code' in ending) process.exit(ending.code);
  const { signal } = ending;
  if (signal !== 'SIGKILL') {
    // Taking the last listener away restores the default action, also of the signals that Node handles itself.
    process.on(signal, () => undefined).removeAllListeners(signal);
  }
  process.kill(process.pid, signal);
  process.exit(128 + os.constants.signals[signal]);
}
