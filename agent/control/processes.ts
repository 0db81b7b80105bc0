import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export interface Process {
  pid: number;
  parent: number;
  /** The start time tells this process from a later one that reuses its id. */
  startedAt: string;
}

function readFromProc(pid: number): Process | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The fields are counted from the last bracket, because the process's name can hold brackets and spaces.
    const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? undefined : { pid, parent: Number(parent), startedAt: rest[17] ?? '' };
  } catch {
    // The process has ended.
    return undefined;
  }
}

/** Returns undefined if there is no such process. It works only on Linux. */
export const startTimeOf = (pid: number): string | undefined => readFromProc(pid)?.startedAt;

/** Returns when a process started, rounded down to the second, or undefined if `ps` cannot say. */
export function startDateOf(pid: number): number | undefined {
  const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = spawnSync('ps', ['-o', 'lstart=', '-p', String(pid)], { encoding: 'utf8', env });
  return (stdout && Date.parse(`${stdout.trim()} UTC`)) || undefined;
}

function listFromProc(): Process[] {
  return fs.readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && readFromProc(Number(name))) || []);
}

function listFromPs(): Process[] {
  const listing = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'state=', '-o', 'lstart='], {
    encoding: 'utf8',
  });
  return [...listing.matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]\S*\s+(.*)$/gm)].map(([, pid, parent, startedAt = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    startedAt,
  }));
}

/** Lists the running processes. Returns an empty list if the system cannot list them. */
export function listProcesses(): Process[] {
  try {
    return process.platform === 'linux' ? listFromProc() : listFromPs();
  } catch {
    return [];
  }
}

/** Returns the processes in `known` that are still running, with all of their descendants. */
export function processTreeOf(known: Process[], all: Process[]): Process[] {
  const tree = all.filter((candidate) =>
    known.some(({ pid, startedAt }) => pid === candidate.pid && startedAt === candidate.startedAt),
  );
  for (const member of tree)
    tree.push(...all.filter((candidate) => candidate.parent === member.pid && !tree.includes(candidate)));
  return tree;
}

/**
 * Returns the name of an environment variable that marks one run's processes. The random part is in the name and not
 * the value, so that a nested run carries both markers.
 */
export const newMarker = (): string => `RUNVIGIL_RUN_${randomBytes(8).toString('hex')}`;

/**
 * Returns the processes that started after this one and have the marker variable. This finds descendants whose parent
 * has exited. It works only on Linux.
 */
export function processesWithMarker(marker: string, all: Process[]): Process[] {
  const since = Number(all.find(({ pid }) => pid === process.pid)?.startedAt);
  return all.filter(({ pid, startedAt }) => {
    try {
      return Number(startedAt) >= since && fs.readFileSync(`/proc/${pid}/environ`).includes(`${marker}=`);
    } catch {
      // The process has ended, or belongs to another user.
      return false;
    }
  });
}

const SHELLS = /^-?(?:a|ba|da|k|z)?sh$|^busybox$/;

/** The process's own name would not do, because on Linux a script's process is named after the script. */
export function isShell(pid: number): boolean {
  try {
    const program =
      process.platform === 'linux'
        ? fs.readlinkSync(`/proc/${pid}/exe`)
        : execFileSync('ps', ['-p', String(pid), '-o', 'comm='], { encoding: 'utf8' }).trim();
    return SHELLS.test(path.basename(program));
  } catch {
    // The process has ended, or belongs to another user.
    return false;
  }
}
