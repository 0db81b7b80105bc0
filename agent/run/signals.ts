import os from 'node:os';
import { isatty } from 'node:tty';

const FORWARDED: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGTERM', 'SIGHUP']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** How a process ended. */
export type Ending = { code: number } | { signal: NodeJS.Signals };

export function onSignals(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of FORWARDED) process.on(signal, handle);
}

/** A terminal sends these to the command as well, and a second one would cut short its orderly stop. */
export function reachesCommandAnyway(signal: NodeJS.Signals): boolean {
  return (signal === 'SIGINT' || signal === 'SIGQUIT') && [0, 1, 2].some(isatty);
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
