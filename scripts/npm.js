import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const INHERITED_SETTING = /^npm_(?!config_(?:registry|cache|userconfig|cafile)$)/;

/**
 * Runs npm with the user's own settings, and none inherited from the surrounding `npm run`. It is asynchronous because
 * vitest fails a run whose worker is blocked for a minute.
 * @param {string} cwd
 * @param {string[]} args
 * @returns {Promise<string>}
 */
export async function npm(cwd, ...args) {
  const env = { ...process.env };
  for (const name of Object.keys(env)) if (INHERITED_SETTING.test(name)) delete env[name];
  return (await promisify(execFile)('npm', args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}
