// Delivers files from the spool to the server, oldest first.
import type { Part } from '@/lib/wire/batch';
import { codeOf, messageOf, warn } from '../errors';
import type { Spool, SpoolFile } from './spool';

const BATCH_BYTES = 2 * 2 ** 20;
const ABANDONED_AFTER_MS = 60_000;

function isAlive(pid: number): boolean {
  try {
    // Signal 0 only tests whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/**
 * Returns true for a file that another agent left behind. A running agent delivers its own files, in order. The age
 * check covers a process id that has been reused.
 */
export function isAbandoned({ pid, writtenAt }: SpoolFile): boolean {
  return pid !== process.pid && (Date.now() - writtenAt > ABANDONED_AFTER_MS || !isAlive(pid));
}

async function readOrQuarantine(spool: Spool, name: string): Promise<Part[]> {
  try {
    return spool.read(name);
  } catch (error) {
    warn(`${messageOf(error)} It is kept as ${await spool.quarantine(name)}.`);
    return [];
  }
}

/** Delivers one batch from the front of `names`, removes its files once the server has it, and returns their number. */
export async function deliverBatch(
  spool: Spool,
  names: string[],
  send: (parts: Part[]) => Promise<unknown>,
): Promise<number> {
  const taken: string[] = [];
  const parts: Part[] = [];
  let bytes = 0;
  for (const name of names) {
    if (bytes >= BATCH_BYTES) break;
    bytes += spool.sizeOf(name);
    parts.push(...(await readOrQuarantine(spool, name)));
    taken.push(name);
  }
  spool.inFlightBytes = bytes;
  try {
    if (parts.length > 0) await send(parts);
  } finally {
    spool.inFlightBytes = 0;
  }
  for (const name of taken) await spool.remove(name);
  return taken.length;
}

export async function drain(
  spool: Spool,
  spooled: SpoolFile[],
  send: (parts: Part[]) => Promise<unknown>,
): Promise<void> {
  await spool.measure();
  const names = spooled.map(({ name }) => name);
  while (names.length > 0) names.splice(0, await deliverBatch(spool, names, send));
}
