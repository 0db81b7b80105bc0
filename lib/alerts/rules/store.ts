import { and, eq, gt, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { contendedTransaction } from '@/db/transaction';
import { type Fields, type Settings, TEAM } from '@/lib/settings/settings';
import { loadSettings, patchSetting } from '@/lib/settings/store';
import { KINDS, type Kind, type Rule, SEVERITIES, thresholdsOf } from './catalogue';
import { DEFAULT_RULES, rulesFrom, settingOf } from './in-force';

/** The team's rule as it is in force, with what the team and each project have set. */
export type RuleSummary = Rule & {
  kind: Kind;
  defaults: Rule;
  team: Fields;
  projects: { project: string; fields: Fields }[];
};

export function rulePatchSchema(kind: Kind): z.ZodType<Fields> {
  const thresholds = thresholdsOf(kind).map(([name, { min, max }]) => [name, z.number().min(min).max(max).nullish()]);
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

/** Sessions that are open or alerting are judged again at the next review. */
export async function patchRule(
  db: Db,
  kind: Kind,
  project: string,
  fields: Fields,
  now: number,
): Promise<RuleSummary> {
  await contendedTransaction(db, async (tx) => {
    await patchSetting(tx, { name: settingOf(kind), project, value: fields });
    await tx
      .update(sessions)
      .set({ reviewAt: now })
      .where(
        and(
          or(sessions.live, gt(sessions.troubledUntil, now)),
          project === TEAM ? undefined : eq(sessions.project, project),
        ),
      );
  });
  return summaryOf(await loadSettings(db), kind);
}
