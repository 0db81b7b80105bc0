import os from 'node:os';
import path from 'node:path';
import type { Context } from '@/lib/wire/event';
import { storableName } from '@/lib/wire/text';
import { findRepository } from './git';

export interface LocatorOptions {
  /** This is the value of `--project`, which overrides what git says. */
  project?: string;
  /**
   * Only a live command has this: its working folder and its CI job's branch. Today's branch says nothing about an old
   * log.
   */
  live?: { cwd: string; branch?: string };
}

/**
 * This suffix is cut from a path, because Claude Code's own worktrees may be gone by the time that their logs are read.
 */
const OWN_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*$/;

const MAX_CACHED_FOLDERS = 1000;

function projectAt(cwd: string): { project?: string; branch?: string } {
  const repository = path.isAbsolute(cwd) ? findRepository(cwd) : undefined;
  // A git repository at the home folder holds dotfiles, and is not the project of every folder beneath it.
  if (repository && (repository.root !== os.homedir() || repository.root === cwd)) {
    return { project: repository.name, branch: repository.branch };
  }
  return { project: cwd.replace(OWN_WORKTREE, '').split(/[\\/]/).findLast(Boolean) };
}

export function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    // The working folder has been deleted.
    return '';
  }
}

const asName = (text: string | undefined): string | undefined => (text ? storableName(text) : undefined);

/** Returns a function that finds the project and branch for a session's working folder. */
export function locator({ project, live }: LocatorOptions): (cwd: string | undefined) => Context {
  return (cwd) => {
    const folder = cwd ?? live?.cwd;
    const found = folder === undefined ? {} : projectAt(folder.slice(0, 4096));
    const branch = live && asName(live.branch || found.branch);
    if (project) return { project: asName(project), projectFrom: 'flag', branch };
    return found.project ? { project: asName(found.project), projectFrom: cwd ? 'cwd' : 'agent', branch } : { branch };
  };
}

/** Like `locator`, but reads each folder's repository only once. It suits a command that soon ends. */
export function cachingLocator(options: LocatorOptions): (cwd: string | undefined) => Context {
  const [locate, known] = [locator(options), new Map<string | undefined, Context>()];
  return (cwd) => {
    const context = known.get(cwd) ?? locate(cwd);
    if (known.size < MAX_CACHED_FOLDERS) known.set(cwd, context);
    return context;
  };
}
