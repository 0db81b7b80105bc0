import { and, eq, gt, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { type Fields, type Settings, TEAM } from '@/lib/settings/settings';
import { loadSettings, patchSetting } from '@/lib/settings/store';
import { DEFAULT_RULES, rulesFrom, settingOf } from './config';
import type { RuleConfig } from './rule';
import { KINDS, type Kind, ruleOf } from './rules';
import { SEVERITIES } from './severity';

/** A rule's settings for the team, with its defaults and what the team and each project have overridden. */
export type RuleSummary = RuleConfig & {
  kind: Kind;
  defaults: RuleConfig;
  team: Fields;
  projects: { project: string; fields: Fields }[];
};

export function rulePatchSchema(kind: Kind): z.ZodType<Fields> {
  const thresholds = Object.entries(ruleOf(kind).thresholds).map(([name, { min, max }]) => [
    name,
    z.number().min(min).max(max).nullish(),
  ]);
  return z.strictObject({
    enabled: z.boolean().nullish(),
    severity: z.enum(SEVERITIES).nullish(),
    ...Object.fromEntries(thresholds),
  });
}

function summaryOf(settings: Settings, kind: Kind): RuleSummary {
  const name = settingOf(kind);
  return {
    kind,
    ...rulesFrom(settings)(null)[kind],
    defaults: DEFAULT_RULES[kind],
    team: settings.own(name, TEAM),
    projects: settings.projectsWith(name).map((project) => ({ project, fields: settings.own(name, project) })),
  };
}

export async function listRules(db: Db): Promise<RuleSummary[]> {
  const settings = await loadSettings(db);
  return KINDS.map((kind) => summaryOf(settings, kind));
}

/** Changes a rule's settings. Sessions that are open or alerting are evaluated again at the next review. */
export async function patchRule(
  db: Db,
  kind: Kind,
  project: string,
  fields: Fields,
  now: number,
): Promise<RuleSummary> {
  await retryingTransaction(db, async (tx) => {
    await patchSetting(tx, { name: settingOf(kind), project, value: fields });
    await tx
      .update(sessions)
      .set({ reviewAt: now })
      .where(
        and(
          or(sessions.live, gt(sessions.conditionsUntil, now)),
          project === TEAM ? undefined : eq(sessions.project, project),
        ),
      );
  });
  return summaryOf(await loadSettings(db), kind);
}
