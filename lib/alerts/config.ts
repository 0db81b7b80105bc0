// A rule's settings are its defaults, overridden by the team's and then by the project's.
import type { Settings } from '@/lib/settings/settings';
import type { Rule, RuleConfig } from './rule';
import { type AnyRule, type Kind, RULES } from './rules';

export type RuleConfigs = { [Each in AnyRule as Each['kind']]: RuleConfig<keyof Each['thresholds'] & string> };

/** Returns the settings of every rule for a project, or the team's for null. */
export type RulesOf = (project: string | null) => RuleConfigs;

export const settingOf = (kind: Kind): `rule ${Kind}` => `rule ${kind}`;

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [name: `rule ${string}`]: RuleConfig;
  }
}

function configsFrom(configOf: (rule: Rule<Kind>) => object): RuleConfigs {
  return Object.fromEntries(RULES.map((rule) => [rule.kind, configOf(rule)])) as RuleConfigs;
}

export const DEFAULT_RULES = configsFrom(({ severity, thresholds }) => {
  const values = Object.entries(thresholds).map(([name, threshold]) => [name, threshold.default]);
  return { enabled: true, severity, ...Object.fromEntries(values) };
});

export function rulesFrom(settings: Settings): RulesOf {
  const known = new Map<string | null, RuleConfigs>();
  return (project) => {
    const configs =
      known.get(project) ??
      configsFrom(({ kind }) => ({ ...DEFAULT_RULES[kind], ...settings.effective(settingOf(kind), project) }));
    known.set(project, configs);
    return configs;
  };
}

/** Looks up a rule's settings when its kind is not known to the compiler. */
export function configOf<Name extends string>(configs: RuleConfigs, { kind }: { kind: string }): RuleConfig<Name> {
  return configs[kind as Kind] as RuleConfig<Name>;
}
