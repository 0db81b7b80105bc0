/**
 * `*` matches any text and `?` one character. Glob libraries do not fit, because the brackets, dots and slashes in
 * model and tool names must match literally.
 */
export function matchesGlob(glob: string, name: string): boolean {
  let [inGlob, inName] = [0, 0];
  let retry: [number, number] | undefined;
  while (inName < name.length) {
    if (glob[inGlob] === '*') retry = [++inGlob, inName];
    else if (glob[inGlob] === '?' || glob[inGlob] === name[inName]) [inGlob, inName] = [inGlob + 1, inName + 1];
    else if (retry) [inGlob, inName] = [retry[0], ++retry[1]];
    else return false;
  }
  return /^\**$/.test(glob.slice(inGlob));
}

/** Returns true if some name that begins with `prefix` could match. */
export function mayMatchFrom(glob: string, prefix: string): boolean {
  const [literal = ''] = glob.split(/[*?]/, 1);
  return literal.startsWith(prefix) || (literal !== glob && prefix.startsWith(literal));
}

export const hasWildcard = (glob: string): boolean => /[*?]/.test(glob);

/** Returns the SQL `like` pattern that matches the same names. */
export const toLikePattern = (glob: string): string =>
  glob
    .replace(/[\\%_]/g, '\\$&')
    .replaceAll('*', '%')
    .replaceAll('?', '_');
