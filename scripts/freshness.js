// Checks whether an install or a build still matches its inputs. It compares content, because git does not keep file
// times.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} entry @returns {string[]} */
export function filesIn(entry) {
  const stats = fs.statSync(path.join(ROOT, entry), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [entry] : [];
  return fs
    .readdirSync(path.join(ROOT, entry))
    .sort()
    .flatMap((name) => filesIn(`${entry}/${name}`));
}

/**
 * Runs `make` unless the stamp says that it has run on exactly these inputs.
 * @param {{ stamp: string, inputs: string[], make: () => void | Promise<void> }} step
 * @returns {Promise<void>}
 */
export async function makeIfStale({ stamp, inputs, make }) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(fs.readFileSync(path.join(ROOT, file)));
  const digest = hash.digest('hex');
  const stampFile = path.join(ROOT, stamp);
  if (fs.existsSync(stampFile) && fs.readFileSync(stampFile, 'utf8') === digest) return;

  fs.rmSync(stampFile, { force: true });
  await make();
  fs.writeFileSync(stampFile, digest);
}
