import { z } from 'zod';
import { timeZoneParam } from '@/lib/query/params';
import type { Settings } from '@/lib/settings/settings';

const limit = z.number().positive().max(1e9).nullable().default(null);

export const budgetSchema = z.strictObject({
  dailyUsd: limit,
  monthlyUsd: limit,
  timeZone: timeZoneParam,
  hard: z.boolean().optional().describe('`runvigil run` refuses to start while the budget is used up.'),
});

/** A budget's days and months are those of its own time zone, not the reader's. */
export type Budget = z.output<typeof budgetSchema>;

export const BUDGET = 'budget';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [BUDGET]: Budget;
  }
}

export function budgetOf(settings: Settings, project: string): Budget | undefined {
  const { dailyUsd = null, monthlyUsd = null, timeZone, hard } = settings.own(BUDGET, project);
  return timeZone && (dailyUsd ?? monthlyUsd) ? { dailyUsd, monthlyUsd, timeZone, hard } : undefined;
}
