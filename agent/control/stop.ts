import { pause } from '../delivery/backoff';
import { bearersOf, familyOf, listProcesses } from './processes';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGKILL'] as const;
const GRACE_MS = 4000;
const LOOK_EVERY_MS = 100;

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended, or is another user's.
  }
}

/**
 * Stops a command and all that it started, each signal only for those that outlived the one before. A process group
 * would not do: the command shares its own with our caller, and its tools make groups of their own.
 */
export async function stopFamily(pid: number, mark: string | undefined, isRunning: () => boolean): Promise<void> {
  let family = isRunning() ? listProcesses().filter((one) => one.pid === pid) : [];
  const living = (): Set<number> => {
    const all = listProcesses();
    family = familyOf([...family, ...(mark ? bearersOf(mark, all) : [])], all);
    return new Set([...(isRunning() ? [pid] : []), ...family.map((member) => member.pid)]);
  };
  for (const signal of SIGNALS) {
    for (const member of living()) send(member, signal);
    for (let waited = 0; waited < GRACE_MS && living().size > 0; waited += LOOK_EVERY_MS) await pause(LOOK_EVERY_MS);
  }
}
