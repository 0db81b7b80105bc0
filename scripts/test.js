// `npm test` runs this. It builds what is stale, then runs vitest with the same arguments.
import { spawnSync } from 'node:child_process';
import { ROOT } from './freshness.js';
import { setUp } from './set-up.js';

await setUp({ web: true });
const args = ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, args, { cwd: ROOT, stdio: 'inherit' }).status ?? 1);
