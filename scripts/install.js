// Runs `npm ci` if `node_modules` does not match the lock file.
import fs from 'node:fs';
import path from 'node:path';
import { step } from './exec.js';
import { makeIfStale, ROOT } from './freshness.js';

/** @param {string} file @returns {Record<string, { version?: string, optional?: boolean }>} */
function packagesIn(file) {
  return fs.existsSync(path.join(ROOT, file))
    ? JSON.parse(fs.readFileSync(path.join(ROOT, file), 'utf8')).packages
    : {};
}

/** @returns {boolean} */
function matchesLockFile() {
  return Object.entries(packagesIn('package-lock.json')).every(([folder, { version, optional }]) => {
    const manifest = path.join(ROOT, folder, 'package.json');
    if (!fs.existsSync(manifest)) return optional === true;
    return JSON.parse(fs.readFileSync(manifest, 'utf8')).version === version;
  });
}

/** @returns {Promise<void>} */
export function installIfStale() {
  return makeIfStale({
    stamp: 'node_modules/.runvigil-stamp',
    inputs: ['package-lock.json'],
    make() {
      if (matchesLockFile()) return;
      // These flags override the settings inherited from an outer `npm install --global` or `--omit=dev`.
      const flags = [
        '--include=dev',
        '--global=false',
        '--dry-run=false',
        `--prefix=${ROOT}`,
        '--ignore-scripts',
        '--no-audit',
        '--no-fund',
      ];
      step('Installing dependencies', 'npm', ['ci', ...flags], process.env);
    },
  });
}
