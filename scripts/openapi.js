import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './freshness.js';

/**
 * Loads every route, and writes what they declare as an OpenAPI document.
 * @param {string} file
 * @param {import('esbuild').BuildOptions} bundling
 * @returns {Promise<void>}
 */
export async function writeOpenApi(file, bundling) {
  const { build } = await import('esbuild');
  const folders = fs
    .readdirSync(path.join(ROOT, 'app'), { recursive: true, encoding: 'utf8' })
    .filter((entry) => path.basename(entry) === 'route.ts')
    .map((entry) => `/${path.dirname(entry).replaceAll(path.sep, '/')}`)
    .sort();
  const modules = folders.map(
    (folder) => `${JSON.stringify(folder)}: await import(${JSON.stringify(`./app${folder}/route.ts`)})`,
  );
  const contents = `import { openApiOf } from './lib/http/openapi.ts'; export default openApiOf({ ${modules.join()} });`;
  const outfile = `${file}.mjs`;
  await build({ ...bundling, stdin: { contents, resolveDir: ROOT }, outfile });
  try {
    const { default: document } = await import(pathToFileURL(outfile).href);
    fs.writeFileSync(file, JSON.stringify(document));
  } finally {
    fs.rmSync(outfile);
  }
}
