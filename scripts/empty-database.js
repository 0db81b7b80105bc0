// Runs PGlite's initdb at build time. On a server's first start it would double the memory that the server needs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT } from './freshness.js';

/** Writes the folder as one file, because npm leaves empty folders out of a package. @returns {Promise<void>} */
export async function buildEmptyDatabase() {
  const { PGlite } = await import('@electric-sql/pglite');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'runvigil-initdb-'));
  try {
    await (await PGlite.create(folder)).close();
    /** @type {import('../db/embedded/initialise').Entry[]} */
    const entries = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((entry) => {
      const [file, name] = [path.join(folder, entry), entry.replaceAll(path.sep, '/')];
      return fs.statSync(file).isFile() ? { name, gzip: gzipSync(fs.readFileSync(file)).toString('base64') } : { name };
    });
    fs.writeFileSync(path.join(ROOT, 'dist/empty-database.json'), JSON.stringify(entries));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
