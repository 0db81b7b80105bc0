import fs from 'node:fs';

function openOnLinux(): { fd: number; target: string }[] {
  const folder = '/proc/self/fd';
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).flatMap((name) => {
    try {
      return { fd: Number(name), target: fs.readlinkSync(`${folder}/${name}`) };
    } catch {
      // The listing's own descriptor, closed by now.
      return [];
    }
  });
}

/**
 * The descriptors past stderr that our caller meant for the command, as with `3>log` or `<(…)`. Node closes them for
 * its children unless told otherwise. Its own are event handles, /dev/null, and pipes of which it holds both ends.
 */
export function inheritedDescriptors(args: string[]): number[] {
  const extra = openOnLinux().filter(({ fd }) => fd > 2);
  const isNodes = (target: string): boolean =>
    target.startsWith('anon_inode:') ||
    target === '/dev/null' ||
    (target.startsWith('pipe:') && extra.filter((other) => other.target === target).length > 1);
  const named = args.flatMap((arg) => /\/dev\/fd\/\d+$/.exec(arg)?.[0] ?? []).filter((file) => fs.existsSync(file));
  return [
    ...extra.filter(({ target }) => !isNodes(target)).map(({ fd }) => fd),
    ...named.map((file) => Number(file.slice('/dev/fd/'.length))),
  ].filter((fd) => fd > 2);
}
