import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './freshness.js';
import { bundleNotices, productNotices } from './notices.js';
import { writeOpenApi } from './openapi.js';

const DIST = path.join(ROOT, 'dist');
const PGLITE = '@electric-sql/pglite';

/** Bundled CommonJS packages call `require`, which an ES module lacks. */
export const REQUIRE =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);";

/**
 * In a CommonJS bundle, esbuild copies a built-in module's properties for each file that imports it, which slows the
 * agent's start. This makes all files share one copy of the modules that most of them import, by their default export.
 * @type {import('esbuild').Plugin}
 */
const sharedBuiltins = {
  name: 'shared-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:(?:fs|os|path)$/ }, ({ path, kind, namespace }) =>
      kind === 'import-statement' && namespace === 'file' ? { path, namespace: 'builtin' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `export { default } from '${path}';`,
    }));
  },
};

/** @returns {void} */
function copyPglite() {
  // PGlite's extensions, source maps and CommonJS build are not needed, and are half of its size.
  /** @type {(file: string) => boolean} */
  const filter = (file) => !/\.(?:tar\.gz|map|cjs|d\.c?ts)$/.test(file);
  for (const entry of ['package.json', 'LICENSE', 'dist']) {
    fs.cpSync(path.join(ROOT, 'node_modules', PGLITE, entry), path.join(DIST, 'node_modules', PGLITE, entry), {
      recursive: true,
      filter,
    });
  }
}

/** Builds all but the web app: the command line, the single-file agent and the embedded database. @returns {Promise<void>} */
export async function bundle() {
  const { build } = await import('esbuild');
  for (const folder of ['chunks', 'migrations', 'node_modules'])
    fs.rmSync(path.join(DIST, folder), { recursive: true, force: true });
  /** @type {import('esbuild').BuildOptions} */
  const common = { absWorkingDir: ROOT, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

  await build({
    ...common,
    entryPoints: { main: 'cli/main.ts', 'database-worker': 'db/embedded/worker.ts' },
    outdir: DIST,
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: [PGLITE],
    banner: { js: REQUIRE },
  });
  const agentFile = path.join(DIST, 'runvigil-agent.cjs');
  const { metafile } = await build({
    ...common,
    entryPoints: ['agent/main.ts'],
    outfile: agentFile,
    metafile: true,
    format: 'cjs',
    plugins: [sharedBuiltins],
    // With `import()` left in, Node would start its ES module loader just to load its own built-in modules.
    supported: { 'dynamic-import': false },
  });
  fs.appendFileSync(agentFile, bundleNotices(metafile));
  fs.writeFileSync(path.join(DIST, 'THIRD-PARTY-NOTICES.txt'), productNotices());
  await build({ ...common, bundle: false, entryPoints: ['cli/entry.ts'], outfile: path.join(DIST, 'runvigil.js') });
  fs.writeFileSync(path.join(DIST, 'package.json'), '{ "type": "commonjs" }\n');
  await writeOpenApi(path.join(DIST, 'openapi.json'), { ...common, format: 'esm', banner: { js: REQUIRE } });
  for (const command of ['runvigil.js', 'runvigil-agent.cjs']) fs.chmodSync(path.join(DIST, command), 0o755);
  fs.cpSync(path.join(ROOT, 'db/migrations'), path.join(DIST, 'migrations'), { recursive: true });
  copyPglite();
}
