// `run` tells the hooks of its command about itself through their environment, which also reaches an installed hook.
import fs from 'node:fs';
import { list, parseJson, text } from '@/lib/stream/raw';
import { shellQuote } from '@/lib/wire/shell';
import type { Env } from '../host/home';

const PATTERNS = 'RUNVIGIL_RUN_REDACT';
const ASKING_PLUGIN = 'RUNVIGIL_RUN_PLUGIN';
const OWN_PLUGIN = 'RUNVIGIL_HOOK_PLUGIN';

/** Returns the `--redact` patterns of every `run` that this process is inside, with its own. */
export const withRunPatterns = (env: Env, own: string[] = []): string[] => [
  ...new Set([...list(parseJson(env[PATTERNS] ?? '')).flatMap((pattern) => text(pattern) ?? []), ...own]),
];

export const patternVariables = (env: Env, own: string[] = []): Record<string, string> =>
  own.length > 0 ? { [PATTERNS]: JSON.stringify(withRunPatterns(env, own)) } : {};

/** Returns the variable that leaves every request to the hook of the plugin in `folder`. */
export const askingPluginVariables = (folder: string): Record<string, string> => ({ [ASKING_PLUGIN]: folder });

/** Returns the shell command with which the plugin in `folder` starts its hook. */
export const pluginHookCommand = (folder: string, words: string[]): string =>
  `${OWN_PLUGIN}=${shellQuote(folder)} ${words.map(shellQuote).join(' ')}`;

/** A process can outlive its `run`, which then has removed its plugin. */
export function isLeftToAnotherHook(env: Env): boolean {
  const folder = env[ASKING_PLUGIN];
  return folder !== undefined && folder !== env[OWN_PLUGIN] && fs.existsSync(folder);
}
