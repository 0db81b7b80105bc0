import fs from 'node:fs';
import path from 'node:path';
import { readSessionFile, type SessionFile } from '@/lib/stream/session-file';
import { listProcesses, type Process, processTreeOf } from '../control/processes';
import { tryRead } from '../errors';
import { type Env, transcriptsFolder } from '../host/home';
import { RUN_PID_VARIABLE } from './child';
import { FolderWatcher } from './folder-watcher';

export interface RunningSession extends SessionFile {
  startedAt: number;
  pid: number;
  configFolder: string;
  /** A nested `runvigil run` started it, and records it with its own settings. */
  isNested: boolean;
}

const IS_LINUX = process.platform === 'linux';
const POLL_INTERVAL_MS = 100;

/** Scans of the process table are spaced so that they use about this share of a core. */
const SCAN_SHARE = 1 / 100;
const MIN_SCAN_INTERVAL_MS = 250;
const MAX_SCAN_INTERVAL_MS = 5000;

/** This many config folders are still checked after their process has ended, because a loop uses them again. */
const REMEMBERED_FOLDERS = 16;

const configFolderOf = (env: Env): string => path.dirname(transcriptsFolder(env));

const processFilesFolderOf = (configFolder: string): string => path.join(configFolder, 'sessions');

/** Only Linux shows another process's environment. */
function settingsOf({ pid }: Process): { configFolder: string; runPid?: string } | undefined {
  return tryRead(() => {
    const variables = fs.readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    const env: Env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2)));
    const configFolder = path.resolve(fs.readlinkSync(`/proc/${pid}/cwd`), configFolderOf(env));
    return { configFolder, runPid: env[RUN_PID_VARIABLE] };
  });
}

/**
 * Finds the sessions of the Claude Code processes that descend from a command. Other people and jobs may share its
 * config folder, so a session counts only if the process that names it is in the command's process tree.
 */
export class SessionFinder {
  private tree: Process[] = [];
  private nested: Process[] = [];
  private readonly defaultFolder: string;
  private folders: string[];
  private files = new Set<string>();
  private nextScanAt = 0;
  private readonly watcher: FolderWatcher;
  private readonly pollTimer: NodeJS.Timeout;

  /** `onFound` is called again and again with the sessions that are running. */
  constructor(
    private readonly commandPid: number,
    env: Env,
    private readonly startedAt: number,
    onFound: (running: RunningSession[]) => void,
  ) {
    this.defaultFolder = configFolderOf(env);
    this.folders = [this.defaultFolder];
    const check = (): void => onFound(this.find());
    // A session can be found only while its process runs, and a short one can come and go between two polls.
    this.watcher = new FolderWatcher(check);
    this.watcher.watch(this.folders.map(processFilesFolderOf));
    this.pollTimer = setInterval(check, POLL_INTERVAL_MS);
  }

  close(): void {
    clearInterval(this.pollTimer);
    this.watcher.close();
  }

  private find(): RunningSession[] {
    const before = this.files;
    const folders = this.folders.map(processFilesFolderOf);
    this.watcher.watch(folders);
    this.files = new Set(
      folders.flatMap((folder) => (tryRead(() => fs.readdirSync(folder)) ?? []).map((name) => path.join(folder, name))),
    );
    // The periodic scan finds the config folders that a script sets for itself.
    const isDue = IS_LINUX && performance.now() >= this.nextScanAt;
    if (isDue || [...this.files].some((file) => !before.has(file))) this.scan();
    return this.folders.flatMap((folder) => this.tree.flatMap((member) => this.sessionOf(member, folder) ?? []));
  }

  private sessionOf({ pid, startedAt }: Process, configFolder: string): RunningSession | undefined {
    const file = path.join(processFilesFolderOf(configFolder), `${pid}.json`);
    const found = this.files.has(file) ? tryRead(() => readSessionFile(fs.readFileSync(file, 'utf8'))) : undefined;
    // A killed process leaves its file behind, and a process in a container can have the same id as ours.
    if (!found?.startedAt || found.startedAt < this.startedAt) return undefined;
    return IS_LINUX && found.processStart !== startedAt
      ? undefined
      : {
          ...found,
          startedAt: found.startedAt,
          pid,
          configFolder,
          isNested: this.nested.some((member) => member.pid === pid),
        };
  }

  private scan(): void {
    const cpuBefore = process.cpuUsage();
    const all = listProcesses();
    const command = all.filter(({ pid, parent }) => pid === this.commandPid && parent === process.pid);
    this.tree = processTreeOf([...this.tree, ...command], all);

    const members = this.tree.map((member) => ({ ...member, ...settingsOf(member) }));
    this.nested = processTreeOf(
      members.filter(({ runPid }) => runPid && runPid !== String(process.pid)),
      all,
    );
    const inUse = new Set([this.defaultFolder, ...members.flatMap(({ configFolder }) => configFolder ?? [])]);
    this.folders = [...new Set([...inUse, ...this.folders])].slice(0, inUse.size + REMEMBERED_FOLDERS);

    const { user, system } = process.cpuUsage(cpuBefore);
    const intervalMs = (user + system) / 1000 / SCAN_SHARE;
    this.nextScanAt = performance.now() + Math.min(MAX_SCAN_INTERVAL_MS, Math.max(MIN_SCAN_INTERVAL_MS, intervalMs));
  }
}
