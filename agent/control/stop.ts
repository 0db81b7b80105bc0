import { pause } from '../delivery/backoff';
import { isShell, listProcesses, processesWithMarker, processTreeOf } from './processes';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGKILL'] as const;
const GRACE_MS = 4000;
const POLL_INTERVAL_MS = 100;

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has just ended, or belongs to another user.
  }
}

/**
 * Stops a command and all of its descendants, sending each stronger signal only to those that survived the one before.
 * Signalling a process group would not work: the command shares its group with our caller, and its tools start their
 * own.
 */
export async function stopProcessTree(
  pid: number,
  marker: string | undefined,
  isRunning: () => boolean,
): Promise<void> {
  let tree = isRunning() ? listProcesses().filter((candidate) => candidate.pid === pid) : [];
  const runningPids = (): Set<number> => {
    const all = listProcesses();
    tree = processTreeOf([...tree, ...(marker ? processesWithMarker(marker, all) : [])], all);
    return new Set([...(isRunning() ? [pid] : []), ...tree.map((member) => member.pid)]);
  };
  for (const signal of SIGNALS) {
    const pids = [...runningPids()];
    // A shell carries on after SIGINT if its child handles that signal, as the CLI does, so a loop would start its next
    // run. Shells are therefore ended first.
    const shells = signal === 'SIGINT' ? pids.filter(isShell) : [];
    for (const member of shells) send(member, 'SIGTERM');
    for (const member of pids) if (!shells.includes(member)) send(member, signal);
    for (let waited = 0; waited < GRACE_MS && runningPids().size > 0; waited += POLL_INTERVAL_MS)
      await pause(POLL_INTERVAL_MS);
  }
}
