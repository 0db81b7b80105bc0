import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const HANDED_DOWN = /^npm_(?!config_(?:registry|cache|userconfig|cafile)$)/;

/**
 * With the user's own npm settings, and none that the surrounding `npm run` hands down. Not synchronous: vitest fails a
 * run whose worker is blocked for a minute.
 */
export async function npm(cwd, ...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !HANDED_DOWN.test(name)));
  return (await promisify(execFile)('npm', args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
}
