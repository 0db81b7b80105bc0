// Reads the files in which running CLI processes keep their status, and checks whether those processes are still there.
import fs from 'node:fs';
import path from 'node:path';
import { readSessionFile, type SessionFile } from '@/lib/stream/session-file';
import { startDateOf, startTimeOf } from '../control/processes';
import { codeOf, tryRead } from '../errors';

export type CliProcess = SessionFile & { pid: number };

/** A process in another container or on another machine cannot be checked from here, and is `unknown`. */
export type ProcessState = 'running' | 'gone' | 'unknown';

/** The folder also holds key files, which must never be read. */
const FILE_NAME = /^[1-9]\d*\.json$/;

/** `projects` is the folder of the CLI's transcripts. A file that is missing, half written or strange is left out. */
export function sessionFilesBeside(projects: string): CliProcess[] {
  const folder = path.join(path.dirname(projects), 'sessions');
  return (tryRead(() => fs.readdirSync(folder)) ?? []).flatMap((name) => {
    const file =
      FILE_NAME.test(name) && tryRead(() => readSessionFile(fs.readFileSync(path.join(folder, name), 'utf8')));
    return file ? { ...file, pid: Number.parseInt(name, 10) } : [];
  });
}

/** On Linux the CLI writes its domain as `linux:MACHINE_ID:pid:[NAMESPACE]`. */
function isOwnDomain(pidDomain: string): boolean {
  if (process.platform !== 'linux') return !pidDomain.startsWith('linux:');
  const machineId = tryRead(() => fs.readFileSync('/etc/machine-id', 'utf8').trim()) ?? '';
  return pidDomain === `linux:${machineId}:${tryRead(() => fs.readlinkSync('/proc/self/ns/pid'))}`;
}

export function exists(pid: number): boolean {
  try {
    // Signal 0 only tests whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Files are checked several times a second, which is too often to run `ps`. */
const lastChecks = new Map<number, { startedAt: number; isReused: boolean }>();

/** The CLI notes `startedAt` once it is running, so a process that started later has only reused its id. */
function hasReusedId({ pid, startedAt }: CliProcess): boolean {
  if (startedAt === undefined) return false;
  const last = lastChecks.get(pid);
  const isReused = last?.startedAt === startedAt ? last.isReused : (startDateOf(pid) ?? 0) > startedAt;
  lastChecks.set(pid, { startedAt, isReused });
  return isReused;
}

function stateWithoutProc(file: CliProcess): ProcessState {
  if (exists(file.pid)) return hasReusedId(file) ? 'gone' : 'running';
  lastChecks.delete(file.pid);
  return 'gone';
}

export function processStateOf(file: CliProcess): ProcessState {
  const { pid, processStart, pidDomain } = file;
  if (pidDomain !== undefined && !isOwnDomain(pidDomain)) return 'unknown';
  if (process.platform !== 'linux') return stateWithoutProc(file);
  const startedAt = startTimeOf(pid);
  if (startedAt === undefined) return 'gone';
  return processStart === undefined || !/^\d+$/.test(processStart) || processStart === startedAt ? 'running' : 'gone';
}
