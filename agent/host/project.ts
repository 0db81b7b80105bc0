import os from 'node:os';
import path from 'node:path';
import type { Context } from '@/lib/wire/event';
import { storableName } from '@/lib/wire/text';
import { findRepository } from './git';

export interface LocatorOptions {
  /** From `--project`. */
  project?: string;
  /** For a live command: where it was started, and its CI job's branch. A file says nothing about today's branch. */
  live?: { cwd: string; branch?: string };
}

/** Claude Code's own worktrees may be gone by the time that their logs are read. */
const OWN_WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*$/;

function placeOf(cwd: string): { project?: string; branch?: string } {
  const repository = path.isAbsolute(cwd) ? findRepository(cwd) : undefined;
  // A home folder under git keeps settings, and is not the project of all that lies beneath it.
  if (repository && (repository.root !== os.homedir() || repository.root === cwd)) {
    return { project: repository.name, branch: repository.branch };
  }
  return { project: cwd.replace(OWN_WORKTREE, '').split(/[\\/]/).findLast(Boolean) };
}

const asName = (text: string | undefined): string | undefined => (text ? storableName(text) : undefined);

export function locator({ project, live }: LocatorOptions): (cwd: string | undefined) => Context {
  return (cwd) => {
    const folder = cwd ?? live?.cwd;
    const place = folder === undefined ? {} : placeOf(folder.slice(0, 4096));
    const branch = live && asName(live.branch || place.branch);
    if (project) return { project: asName(project), projectFrom: 'flag', branch };
    return place.project ? { project: asName(place.project), projectFrom: cwd ? 'cwd' : 'agent', branch } : { branch };
  };
}
