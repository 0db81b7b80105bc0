import fs from 'node:fs';
import path from 'node:path';
import { step } from './exec.js';
import { ROOT } from './freshness.js';

/** @returns {void} */
export function buildWeb() {
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' };
  step('Building the dashboard', process.execPath, ['node_modules/next/dist/bin/next', 'build'], env);

  const web = path.join(ROOT, 'dist/web');
  fs.rmSync(web, { recursive: true, force: true });
  // Only these two are copied, because the standalone folder also holds a copy of any .env file.
  for (const entry of ['.next', 'node_modules']) {
    fs.cpSync(path.join(ROOT, '.next/standalone', entry), path.join(web, entry), {
      recursive: true,
      dereference: true,
    });
  }
  fs.cpSync(path.join(ROOT, '.next/static'), path.join(web, '.next/static'), { recursive: true });
}
