import type { Db } from '@/db/database';
import { formatUsd, formatUtc } from '@/lib/base/format';
import { projectNamesOf } from '@/lib/projects/names';
import { loadSettings } from '@/lib/settings/store';
import { periodAround } from '../days';
import { budgetOf } from './budget';
import { spendIn } from './forecast';

/** Says why no run may start, if the project has a hard budget that is used up. */
export async function budgetRefusal(
  db: Db,
  reported: string | undefined,
  now: number,
  { withAmount } = { withAmount: true },
): Promise<string | null> {
  const settings = await loadSettings(db);
  const project = projectNamesOf(settings).current(reported);
  const budget = budgetOf(settings, project);
  if (!budget?.hard) return null;
  // The month comes first, because it is the later one to start again.
  for (const [unit, adjective, limitUsd] of [
    ['month', 'monthly', budget.monthlyUsd],
    ['day', 'daily', budget.dailyUsd],
  ] as const) {
    const { from, to } = periodAround(now, unit, budget.timeZone);
    if (limitUsd === null || (await spendIn(db, project, from, to)).costUsd < limitUsd) continue;
    const [name, amount] = withAmount ? [project, ` of ${formatUsd(limitUsd)}`] : [reported ?? project, ''];
    return `The project ${name} has used up its ${adjective} budget${amount}. Runs can start again at ${formatUtc(to)}, or when an admin raises the budget.`;
  }
  return null;
}
