import os from 'node:os';

export const STOP_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const FORWARDED_SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32' ? STOP_SIGNALS : [...STOP_SIGNALS, 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/**
 * Output may still flow for this long after a request to stop. The command needs time to write its last result, but the
 * wait is limited because the reader may never read again.
 */
export const STOP_GRACE_MS = 2000;

/** A process ends either with an exit code or by a signal. */
export type ExitStatus = { code: number } | { signal: NodeJS.Signals };

export function onSignals(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of FORWARDED_SIGNALS) process.on(signal, handle);
}

/** Resolves at the first signal that asks us to stop. */
export function stopRequested(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, resolve);
  });
}

/** Ends this process the way that the command ended, so that the caller sees no difference. */
export function exitLike(status: ExitStatus): never {
  if ('code' in status) process.exit(status.code);
  const { signal } = status;
  if (signal !== 'SIGKILL') {
    // Removing the last listener restores the default action, even for signals that Node handles itself.
    process.on(signal, () => undefined).removeAllListeners(signal);
  }
  process.kill(process.pid, signal);
  process.exit(128 + os.constants.signals[signal]);
}
