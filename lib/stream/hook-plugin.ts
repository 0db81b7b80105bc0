// A plugin gives one CLI process a hook, with no change to its arguments or to anyone's settings.
import path from 'node:path';
import { HOOK_TIMEOUT_SECONDS } from './hook-settings';

const PLUGIN_FOLDERS = 'CLAUDE_CODE_PLUGIN_DIRS';

/** Returns the text of each file of the plugin, by its path in the plugin's folder. */
export function hookPluginFiles(command: string): Record<string, string> {
  const hook = { type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS };
  return {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'runvigil-approvals' }),
    'hooks/hooks.json': JSON.stringify({ hooks: { PermissionRequest: [{ hooks: [hook] }] } }),
  };
}

/** Returns the variable that makes the CLI load the plugin in `folder`, beside any that `env` names already. */
export const withPluginFolder = (env: Record<string, string | undefined>, folder: string): Record<string, string> => ({
  [PLUGIN_FOLDERS]: [env[PLUGIN_FOLDERS], folder].filter(Boolean).join(path.delimiter),
});
