import fs from 'node:fs';

function openOnLinux(): { fd: number; target: string }[] {
  const folder = '/proc/self/fd';
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).flatMap((name) => {
    try {
      return { fd: Number(name), target: fs.readlinkSync(`${folder}/${name}`) };
    } catch {
      // This was the descriptor used to list the folder, which is closed by now.
      return [];
    }
  });
}

const isForWriting = (fd: number): boolean => (fs.lstatSync(`/proc/self/fd/${fd}`).mode & fs.constants.S_IWUSR) !== 0;

/**
 * Returns the file descriptors above stderr that our caller meant for the command, as with `3>log` or `<(…)`. Node
 * closes them in a child unless told otherwise. Node's own descriptors are left out: event handles, and pipes of which
 * it holds both ends.
 */
export function inheritedDescriptors(args: string[]): number[] {
  const open = openOnLinux();
  const belongsToNode = (target: string): boolean => {
    const same = open.filter((other) => other.target === target);
    return (
      target.startsWith('anon_inode:') ||
      (target.startsWith('pipe:') && new Set(same.map(({ fd }) => isForWriting(fd))).size > 1)
    );
  };
  const named = args.flatMap((arg) => /\/dev\/fd\/\d+$/.exec(arg)?.[0] ?? []).filter((file) => fs.existsSync(file));
  return [
    ...open.filter(({ target }) => !belongsToNode(target)).map(({ fd }) => fd),
    ...named.map((file) => Number(file.slice('/dev/fd/'.length))),
  ].filter((fd) => fd > 2);
}
