import type { Db } from '@/db/database';
import type { ServerTime } from '@/lib/hosts/presence';
import type { Settings } from '@/lib/settings/settings';
import { configOf, rulesFrom, settingOf } from '../config';
import type { QueryInput, Rule } from '../rule';
import type { Kind } from '../rules';

/** Returns a function that builds the argument for any rule's queries. */
export function queryInputs(db: Db, settings: Settings, time: ServerTime): (rule: Rule<Kind>) => QueryInput<string> {
  const rulesOf = rulesFrom(settings);
  return (rule) => {
    const configIn: QueryInput<string>['configIn'] = (project) => configOf(rulesOf(project), rule);
    const configs = [null, ...settings.projectsWith(settingOf(rule.kind))].map(configIn);
    return { db, settings, configIn, configs, ...time };
  };
}
