import { buildWeb } from './build-web.js';
import { bundle } from './bundle.js';
import { buildEmptyDatabase } from './empty-database.js';
import { makeIfStale } from './freshness.js';
import { installIfStale } from './install.js';

const SHARED_INPUTS = ['lib', 'db', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];

/** Vite, which runs the tests, and several bundled packages need this version. */
const OLDEST_NODE = '20.19';

/**
 * Installs and builds whatever is missing or stale.
 * @param {{ web: boolean }} wanted
 * @returns {Promise<void>}
 */
export async function setUp({ web }) {
  if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) {
    console.error(`Runvigil needs Node ${OLDEST_NODE} or later, and this is ${process.versions.node}.`);
    process.exit(1);
  }
  await installIfStale();
  await makeIfStale({ stamp: 'dist/.stamp', inputs: [...SHARED_INPUTS, 'agent', 'cli', 'app'], make: bundle });
  await makeIfStale({
    stamp: 'dist/.database-stamp',
    inputs: ['node_modules/@electric-sql/pglite/package.json', 'scripts/empty-database.js'],
    make: buildEmptyDatabase,
  });
  if (!web) return;
  await makeIfStale({
    stamp: 'dist/web/.stamp',
    inputs: [...SHARED_INPUTS, 'app', 'next.config.ts', 'postcss.config.json'],
    make: buildWeb,
  });
}
