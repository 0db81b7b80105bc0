import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';

export interface Process {
  pid: number;
  parent: number;
  /** With it, an id that the system has given to another process since is not taken for ours. */
  startedAt: string;
}

function onLinux(): Process[] {
  return fs.readdirSync('/proc').flatMap((name) => {
    try {
      if (!/^\d+$/.test(name)) return [];
      const stat = fs.readFileSync(`/proc/${name}/stat`, 'utf8');
      // The name before these can hold anything, brackets and spaces too.
      const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return state === 'Z' ? [] : { pid: Number(name), parent: Number(parent), startedAt: rest[17] ?? '' };
    } catch {
      // It ended in the meantime.
      return [];
    }
  });
}

function byPs(): Process[] {
  const listing = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'state=', '-o', 'lstart='], {
    encoding: 'utf8',
  });
  return [...listing.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)$/gm)].map(([, pid, parent, startedAt = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    startedAt,
  }));
}

/** The living processes. Empty where the system does not tell. */
export function listProcesses(): Process[] {
  try {
    return process.platform === 'linux' ? onLinux() : byPs();
  } catch {
    return [];
  }
}

/** Those of `known` that still live, and all that descend from them. */
export function familyOf(known: Process[], all: Process[]): Process[] {
  const family = all.filter((one) =>
    known.some(({ pid, startedAt }) => pid === one.pid && startedAt === one.startedAt),
  );
  for (const member of family) family.push(...all.filter((one) => one.parent === member.pid && !family.includes(one)));
  return family;
}

/** Part of the name, so that a run within a run has both marks. */
export const newMark = (): string => `RUNVIGIL_RUN_${randomBytes(8).toString('hex')}`;

/** Those younger than this process that have the mark, as one does whose parent has left it. Only Linux tells. */
export function bearersOf(mark: string, all: Process[]): Process[] {
  const since = Number(all.find(({ pid }) => pid === process.pid)?.startedAt);
  return all.filter(({ pid, startedAt }) => {
    try {
      return Number(startedAt) >= since && fs.readFileSync(`/proc/${pid}/environ`).includes(`${mark}=`);
    } catch {
      // It has ended, or is another user's.
      return false;
    }
  });
}
