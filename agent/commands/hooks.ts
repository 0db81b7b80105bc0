import path from 'node:path';
import {
  areHooksDisabled,
  canHoldHook,
  hasPlugin,
  installedHook,
  statusLineOf,
  withHook,
  withoutHook,
  withoutStatusLine,
  withStatusLine,
} from '@/lib/stream/hook-settings';
import type { Fields } from '@/lib/stream/raw';
import { shellQuote } from '@/lib/wire/shell';
import { UserError, warn } from '../errors';
import { readSettings, userSettingsFile, writeSettings } from '../hooks/settings-file';
import { findConnection } from '../host/connection';
import { type Env, homeOf } from '../host/home';
import { lastingNodePath, ownScript, withOwnCommand } from '../host/self';

export interface HooksOptions {
  settings?: string;
  statusLine?: boolean;
  dryRun?: boolean;
}

const CONSENT = `People who may control runs in Runvigil can now allow or deny what Claude Code asks on this machine.
The text of each request leaves this machine, with secrets redacted, even if \`--content none\` is set.
A run of \`claude -p\` now waits up to 10 minutes for an answer, where it would have denied the call at once.
Keep \`runvigil watch\` running so that terminal sessions show up: \`runvigil service\` sets that up.
Undo this with \`runvigil hooks uninstall\`.`;

/** The paths are absolute, because an editor starts Claude Code without the shell's PATH and variables. */
function absoluteCommand(env: Env): string {
  const home = env.RUNVIGIL_HOME ? `RUNVIGIL_HOME=${shellQuote(homeOf(env))} ` : '';
  return `${home}${shellQuote(lastingNodePath())} ${shellQuote(ownScript())}`;
}

function describeChange(before: Fields, after: Fields): string[] {
  const commands = { 'PermissionRequest hook': installedHook, 'status line': statusLineOf };
  return Object.entries(commands).flatMap(([name, commandIn]) => {
    const [old, next] = [commandIn(before), commandIn(after)];
    return old === next ? [] : [old && `- ${name}: ${old}`, next && `+ ${name}: ${next}`].flatMap((line) => line || []);
  });
}

/** Prints the change and saves it. Returns false if it saved nothing. */
async function changeSettings(
  options: HooksOptions,
  env: Env,
  change: (settings: Fields, file: string) => Fields,
): Promise<boolean> {
  const file = path.resolve(options.settings ?? userSettingsFile(env));
  const before = readSettings(file);
  const after = change(before, file);
  const lines = describeChange(before, after);
  if (lines.length === 0) {
    console.log(`${file} needs no change.`);
    return false;
  }
  if (!options.dryRun) await writeSettings(file, after);
  console.log([`${options.dryRun ? 'This would change' : 'Changed'} ${file}:`, ...lines].join('\n'));
  return !options.dryRun;
}

export async function installHooks(options: HooksOptions, env: Env): Promise<void> {
  try {
    findConnection(homeOf(env), {});
  } catch {
    warn(
      'No address and token are stored, so the hook works only where RUNVIGIL_URL and RUNVIGIL_TOKEN are set. Run `runvigil login`.',
    );
  }
  const runvigil = absoluteCommand(env);
  const hasChanged = await changeSettings(options, env, (settings, file) => {
    if (!canHoldHook(settings))
      throw new UserError(`"hooks" in ${file} does not have the shape that Claude Code expects, so it was left alone.`);
    if (areHooksDisabled(settings)) warn(`"disableAllHooks" is set in ${file}, so Claude Code will run no hook.`);
    if (hasPlugin(settings)) warn('The Runvigil plugin is enabled and has the same hook, so no second one is added.');
    const hooked = hasPlugin(settings) ? withoutHook(settings) : withHook(settings, runvigil);
    return options.statusLine ? withStatusLine(hooked, runvigil) : hooked;
  });
  if (hasChanged) console.log(`\n${withOwnCommand(CONSENT)}`);
}

export async function uninstallHooks(options: HooksOptions, env: Env): Promise<void> {
  await changeSettings(options, env, (settings) => {
    if (hasPlugin(settings))
      warn('The Runvigil plugin has the same hook. Remove it too, with `claude plugin uninstall runvigil`.');
    return withoutStatusLine(withoutHook(settings));
  });
}
