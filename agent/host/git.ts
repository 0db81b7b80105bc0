// This reads git's files directly, because starting git would slow the start of every run, and a host may not have it.
import fs from 'node:fs';
import path from 'node:path';

export interface Repository {
  root: string;
  /** The name is the same for all clones of a remote, and for all worktrees. */
  name: string;
  branch?: string;
}

function readText(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8').trim();
  } catch {
    return undefined;
  }
}

/** Returns `owner/repo` for a remote's URL, with no scheme, host or credentials. */
export function nameOfRemote(url: string): string | undefined {
  const bare = url
    .replace(/^"|"$/g, '')
    .replace(/[?#][^@]*$/, '')
    .replace(/(?:\/?\.git)?\/*$/, '');
  const onServer =
    /^(?!file:)[a-z][\w+.-]*:\/\/(?:.*@)?[^/]*\/*(.*)$/i.exec(bare) ??
    /^(?!file:)(?:.*@)?[\w.-]{2,}:\/*(.*)$/.exec(bare);
  // Azure DevOps and Bitbucket Server spell one repository differently for ssh and https.
  const name = onServer
    ? onServer[1]
        ?.replace(/^(?:v3|scm)\/(?=.+\/)/, '')
        .replace('/_git/', '/')
        .toLowerCase()
    : path.basename(bare);
  return name || undefined;
}

function remoteIn(config: string): string | undefined {
  const remotes = config.split(/^\s*\[/m).filter((section) => section.startsWith('remote '));
  const section = remotes.find((remote) => remote.startsWith('remote "origin"')) ?? remotes[0];
  return /^\s*url\s*=\s*(.+?)\s*$/m.exec(section ?? '')?.[1];
}

function repositoryAt(root: string, hops = 0): Repository | undefined {
  const marker = path.join(root, '.git');
  const gitDir = path.resolve(root, readText(marker)?.replace(/^gitdir:\s*/, '') ?? marker);
  const head = readText(path.join(gitDir, 'HEAD'));
  if (head === undefined) return undefined;

  const commonDir = path.resolve(gitDir, readText(path.join(gitDir, 'commondir')) ?? '.');
  const remote = remoteIn(readText(path.join(commonDir, 'config')) ?? '');
  // A clone of a local checkout is the same project as that checkout.
  const origin =
    remote && /^[./]/.test(remote) && hops < 3
      ? repositoryAt(path.resolve(root, remote.replace(/\/\.git\/?$/, '')), hops + 1)
      : undefined;
  const folder = path.basename(commonDir).startsWith('.') ? path.dirname(commonDir) : commonDir;
  const name = origin?.name ?? (remote && nameOfRemote(remote)) ?? path.basename(folder, '.git');
  return { root, name, branch: /^ref: refs\/heads\/(.+)/.exec(head)?.[1] };
}

export function findRepository(folder: string): Repository | undefined {
  const parent = path.dirname(folder);
  return repositoryAt(folder) ?? (parent === folder ? undefined : findRepository(parent));
}
