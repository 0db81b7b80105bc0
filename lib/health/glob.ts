/** `*` is any text and `?` one character. All else is literal, since names hold brackets, dots and slashes. */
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

/** Whether some name that begins with `prefix` could match. */
export function mayMatchFrom(glob: string, prefix: string): boolean {
  const [literal = ''] = glob.split(/[*?]/, 1);
  return literal.startsWith(prefix) || (literal !== glob && prefix.startsWith(literal));
}
