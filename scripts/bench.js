// `npm run bench` runs this. It builds the product, then bundles and runs the benchmarks.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { REQUIRE } from './bundle.js';
import { ROOT } from './freshness.js';
import { setUp } from './set-up.js';

await setUp({ web: true });
const { build } = await import('esbuild');
const outfile = path.join(ROOT, 'node_modules/.cache/runvigil-bench.mjs');
await build({
  absWorkingDir: ROOT,
  entryPoints: ['bench/main.ts'],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  banner: { js: REQUIRE },
  external: ['playwright-core'],
});
await import(pathToFileURL(outfile).href);
