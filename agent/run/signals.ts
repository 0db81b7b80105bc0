import os from 'node:os';
import { flushed } from './relay';

const FORWARDED: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGTERM', 'SIGHUP']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** How a process ended. */
export type Ending = { code: number } | { signal: NodeJS.Signals };

export function onSignals(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of FORWARDED) process.on(signal, handle);
}

/** Ends this process the way that the command ended, so that the caller sees no difference. */
export async function exitLike(ending: Ending): Promise<never> {
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  if ('code' in ending) process.exit(ending.code);
  const { signal } = ending;
  if (signal !== 'SIGKILL') {
    // Taking the last listener away restores the default action, also of the signals that Node handles itself.
    process.on(signal, () => undefined).removeAllListeners(signal);
  }
  process.kill(process.pid, signal);
  process.exit(128 + os.constants.signals[signal]);
}
