import { spawnSync } from 'node:child_process';
import { ROOT } from './freshness.js';

/**
 * Runs a step in the project's root. Its output is shown only if it fails, which also ends this process.
 * @param {string} doing @param {string} command @param {string[]} args @param {NodeJS.ProcessEnv} env
 * @returns {void}
 */
export function step(doing, command, args, env) {
  console.error(`${doing}…`);
  const shell = process.platform === 'win32' && command === 'npm';
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: ROOT,
    env,
    shell,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  if (status === 0) return;
  console.error(error?.message ?? stdout + stderr);
  console.error(`${doing} failed.`);
  process.exit(status ?? 1);
}
