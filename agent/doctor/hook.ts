import { spawnSync } from 'node:child_process';
import { areHooksDisabled, hasPlugin, installedHook } from '@/lib/stream/hook-settings';
import type { Fields } from '@/lib/stream/raw';
import { messageOf } from '../errors';
import { readSettings, userSettingsFile } from '../hooks/settings-file';
import type { Env } from '../host/home';
import type { Diagnosis } from './diagnosis';

const INSTALL = 'Run `runvigil hooks install`.';

/** An upgrade of Node or a moved agent breaks the command, and Claude Code shows nothing when a hook fails. */
function canStart(hook: string, env: Env): boolean {
  const options = { shell: true, env: env as NodeJS.ProcessEnv, stdio: 'ignore', timeout: 10_000 } as const;
  return spawnSync(`${hook} --help`, options).status === 0;
}

function diagnose(settings: Fields, file: string, env: Env): Omit<Diagnosis, 'subject'> {
  const own = installedHook(settings);
  const hook = own ?? (hasPlugin(settings) ? 'runvigil hook' : undefined);
  if (!hook)
    return {
      state: 'note',
      found: `${file} has no hook, so requests cannot be answered from the dashboard.`,
      fix: INSTALL,
    };
  if (areHooksDisabled(settings))
    return { state: 'fault', found: `"disableAllHooks" is set in ${file}.`, fix: 'Remove that setting.' };
  if (own && hasPlugin(settings))
    return { state: 'fault', found: 'Both the plugin and the settings have the hook.', fix: INSTALL };
  if (canStart(hook, env))
    return { state: 'ok', found: `Requests can be answered from the dashboard, by ${own ? file : 'the plugin'}.` };
  return {
    state: 'fault',
    found: `The hook’s command cannot be started: ${hook}`,
    fix: own ? INSTALL : 'Put `runvigil` on the PATH.',
  };
}

export function checkHook(env: Env): Diagnosis {
  const file = userSettingsFile(env);
  try {
    return { subject: 'hook', ...diagnose(readSettings(file), file, env) };
  } catch (error) {
    return { subject: 'hook', state: 'note', found: messageOf(error) };
  }
}
