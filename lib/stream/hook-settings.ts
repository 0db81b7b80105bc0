// Adds Runvigil's hook and status line to Claude Code's settings, and removes them. Nothing else in the settings changes.
import { type Fields, fields, isFields, text } from './raw';

/** This is how long the CLI lets the hook wait for an answer. A terminal shows its own prompt meanwhile. */
export const HOOK_TIMEOUT_SECONDS = 3600;

const OWN_HOOK = /runvigil[\w.-]*['"]? hook((?: +--.*)?)$/;
const OWN_STATUS_LINE = /runvigil[\w.-]*['"]? statusline$/;
const WRAPPED_STATUS_LINE = /^RUNVIGIL_STATUS=\$\(cat\);[^\n]*\{\n(.*)\n\}$/s;

const groupsIn = (settings: Fields): unknown[] => [fields(settings.hooks).PermissionRequest ?? []].flat();
const hooksIn = (group: unknown): unknown[] => [fields(group).hooks ?? []].flat();
const commandOf = (entry: unknown): string => text(fields(entry).command) ?? '';
const isOwnHook = (hook: unknown): boolean => OWN_HOOK.test(commandOf(hook));

/** Sets a key in its place, or removes it if the value is undefined or holds nothing. */
function withKey(record: Fields, key: string, value: object | undefined): Fields {
  const { [key]: _old, ...rest } = record;
  return value && Object.keys(value).length > 0 ? { ...record, [key]: value } : rest;
}

const withGroups = (settings: Fields, groups: unknown[]): Fields =>
  withKey(settings, 'hooks', withKey(fields(settings.hooks), 'PermissionRequest', groups));

/** Returns false if the settings have something under `hooks` that adding one would overwrite. */
export const canHoldHook = ({ hooks = {} }: Fields): boolean =>
  isFields(hooks) && Array.isArray(hooks.PermissionRequest ?? []);

export const installedHook = (settings: Fields): string | undefined =>
  text(commandOf(groupsIn(settings).flatMap(hooksIn).find(isOwnHook)));

export const hasPlugin = ({ enabledPlugins }: Fields): boolean =>
  Object.entries(fields(enabledPlugins)).some(([name, isOn]) => name.startsWith('runvigil@') && isOn === true);

export const areHooksDisabled = ({ disableAllHooks }: Fields): boolean => disableAllHooks === true;

export function withoutHook(settings: Fields): Fields {
  if (!installedHook(settings)) return settings;
  const groups = groupsIn(settings).flatMap((group) => {
    if (!hooksIn(group).some(isOwnHook)) return [group];
    const others = hooksIn(group).filter((hook) => !isOwnHook(hook));
    return others.length > 0 ? { ...fields(group), hooks: others } : [];
  });
  return withGroups(settings, groups);
}

/** `runvigil` is the shell command that starts this agent. Flags that a person added to the hook are kept. */
export function withHook(settings: Fields, runvigil: string): Fields {
  const flags = OWN_HOOK.exec(installedHook(settings) ?? '')?.[1] ?? '';
  const command = `${runvigil} hook${flags}`;
  if (installedHook(settings) === command) return settings;
  const cleared = withoutHook(settings);
  return withGroups(cleared, [
    ...groupsIn(cleared),
    { hooks: [{ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS }] },
  ]);
}

export const statusLineOf = (settings: Fields): string => commandOf(settings.statusLine);

export function withoutStatusLine(settings: Fields): Fields {
  const command = statusLineOf(settings);
  if (OWN_STATUS_LINE.test(command)) return withKey(settings, 'statusLine', undefined);
  const own = WRAPPED_STATUS_LINE.exec(command)?.[1];
  return own === undefined
    ? settings
    : withKey(settings, 'statusLine', { ...fields(settings.statusLine), command: own });
}

/** A person has only one status line. Theirs keeps running at full speed, while ours gets the same input in the background. */
export function withStatusLine(settings: Fields, runvigil: string): Fields {
  const own = statusLineOf(withoutStatusLine(settings));
  const feed = 'printf %s "$RUNVIGIL_STATUS" |';
  const command = own
    ? `RUNVIGIL_STATUS=$(cat); { ${feed} ${runvigil} statusline; } >/dev/null 2>&1 & ${feed} {\n${own}\n}`
    : `${runvigil} statusline`;
  return withKey(settings, 'statusLine', { ...fields(settings.statusLine), type: 'command', command });
}
