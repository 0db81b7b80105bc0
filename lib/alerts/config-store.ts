import { and, eq, gt, or } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { sessions } from '@/db/schema/sessions';
import { retryingTransaction } from '@/db/transaction';
import { type Settings, TEAM } from '@/lib/settings/settings';
import { loadSettings, type Patch, patchSetting } from '@/lib/settings/store';
import { DEFAULT_RULES, rulesFrom, settingOf } from './config';
import type { RuleConfig } from './rule';
import { KINDS, type Kind, ruleOf } from './rules';
import { SEVERITIES } from './severity';

const commonSettings = z.object({ enabled: z.boolean(), severity: z.enum(SEVERITIES) });

/** A rule's settings are the common ones, and a number for each of its thresholds. */
function settingsSchemaOf(kind: Kind): typeof commonSettings {
  const thresholds = Object.entries(ruleOf(kind).thresholds).map(([name, { label, unit }]) => [
    name,
    z.number().describe(`${label} (${unit})`),
  ]);
  return z.object({ ...commonSettings.shape, ...Object.fromEntries(thresholds) }) as typeof commonSettings;
}

export const ruleSummarySchema = z.union(
  KINDS.map((kind) => {
    const settings = settingsSchemaOf(kind);
    return settings
      .extend({
        kind: z.literal(kind),
        defaults: settings,
        team: settings.partial().describe('The settings that the team has overridden.'),
        projects: z
          .array(z.object({ project: z.string(), fields: settings.partial() }))
          .describe('The settings that each project has overridden.'),
      })
      .meta({ title: kind, description: 'The settings at the top level are those that apply to the team.' });
  }),
);

export type RuleSummary = z.infer<typeof ruleSummarySchema>;

export function rulePatchSchema(kind: Kind): z.ZodType<Patch<RuleConfig>> {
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
  fields: Patch<RuleConfig>,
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
