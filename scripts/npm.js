import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const HANDED_DOWN = /^npm_(?!config_(?:registry|cache|userconfig|cafile)$)/;

/**
 * With the user's own npm settings, and none that the surrounding `npm run` hands down. Not synchronous: vitest fails a
 * run whose worker is blocked for a minute.
 * @param {string} cwd
 * @param {string[]} args
 * @returns {Promise<string>}
 */
export async function npm(cwd, ...args) {
  const env = { ...process.env };
  for (const name of Object.keys(env)) if (HANDED_DOWN.test(name)) delete env[name];
  return (await promisify(execFile)('npm', args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}
