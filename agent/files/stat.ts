import fs from 'node:fs';

export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    // The path may be a link that loops, or lie in a folder that we may not enter.
    return undefined;
  }
}
