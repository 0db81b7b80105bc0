import type { Settings } from '@/lib/settings/settings';
import { KINDS, type Kind, RULES, type Rule, thresholdsOf } from './catalogue';

export type Rules = { [K in Kind]: Rule<K> };

export const settingOf = (kind: Kind): string => `rule ${kind}`;

export const DEFAULT_RULES = Object.fromEntries(
  KINDS.map((kind) => {
    const thresholds = thresholdsOf(kind).map(([name, threshold]) => [name, threshold.default]);
    return [kind, { enabled: true, severity: RULES[kind].severity, ...Object.fromEntries(thresholds) }];
  }),
) as Rules;

export type RulesOf = (project: string | null) => Rules;

/** The rules of each project, or with null the team's. */
export function rulesFrom(settings: Settings): RulesOf {
  const known = new Map<string | null, Rules>();
  return (project) => {
    const rules =
      known.get(project) ??
      (Object.fromEntries(
        KINDS.map((kind) => [kind, { ...DEFAULT_RULES[kind], ...settings.inForce(settingOf(kind), project) }]),
      ) as Rules);
    known.set(project, rules);
    return rules;
  };
}
