import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { statOf } from './stat';

/** Describes a file, a folder or a glob from the command line. */
export interface Target {
  given: string;
  kind: 'file' | 'folder' | 'glob';
  /** The search starts in `root` and goes `depth` folders deep. */
  root: string;
  depth: number;
  matches(file: string): boolean;
}

export interface Listing {
  files: string[];
  folders: string[];
}

/**
 * Claude Code saves long tool output in this folder. It is skipped, because a log that a session printed is not a run.
 */
const SAVED_TOOL_OUTPUT = /[\\/][0-9a-f-]{36}[\\/]tool-results$/;

/** A path that exists is taken literally, even if it has brackets or stars in it. */
export function targetOf(given: string): Target {
  const absolute = path.resolve(given);
  const stats = statOf(absolute);
  if (stats?.isDirectory())
    return { given, kind: 'folder', root: absolute, depth: Number.POSITIVE_INFINITY, matches: () => true };
  const { base, glob } = picomatch.scan(given);
  if (stats || !glob)
    return { given, kind: 'file', root: path.dirname(absolute), depth: 0, matches: (file) => file === absolute };

  const root = path.resolve(base);
  const isMatch = picomatch(glob, { dot: true });
  const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length - 1;
  return {
    given,
    kind: 'glob',
    root,
    depth,
    matches: (file) => isMatch(path.relative(root, file).replaceAll(path.sep, '/')),
  };
}

/** Lists every regular file under the target's root, whether it matches or not. `skip` is a folder to leave out. */
export function listUnder(
  { root, depth }: Target,
  skip: string,
  onError: (folder: string, error: unknown) => void,
): Listing {
  const listing: Listing = { files: [], folders: [] };
  const visited = new Set<string>();

  const visit = (folder: string, depthLeft: number): void => {
    let entries: fs.Dirent[];
    try {
      const real = fs.realpathSync.native(folder);
      if (visited.has(real) || folder === skip || SAVED_TOOL_OUTPUT.test(folder)) return;
      visited.add(real);
      entries = fs.readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      onError(folder, error);
      return;
    }
    listing.folders.push(folder);
    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? statOf(file) : entry;
      if (kind?.isFile()) listing.files.push(file);
      else if (kind?.isDirectory() && depthLeft > 0) visit(file, depthLeft - 1);
    }
  };
  visit(root, depth);
  return listing;
}
