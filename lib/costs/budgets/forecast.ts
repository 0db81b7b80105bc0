import { and, eq, gte, lt, min } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { DAY, toIso } from '@/lib/base/time';
import { periodAround } from '../days';
import { costFiguresSchema, figuresOf } from '../figures';
import { NO_SPEND, QUARTER_MS, quarterOf } from '../spend';
import { spendSums } from '../store/rollups';

const periodSpendSchema = costFiguresSchema.extend({ from: z.iso.datetime(), to: z.iso.datetime() });

export type PeriodSpend = z.infer<typeof periodSpendSchema>;

export const forecastSchema = z.object({
  timeZone: z.string(),
  day: periodSpendSchema,
  month: periodSpendSchema,
  forecastUsd: z.number().describe('The spend of the month so far, plus the rest of the month at the recent pace.'),
  paceDays: z.number().describe('The days that the pace is measured over: seven, or fewer for a younger project.'),
});

export type SpendForecast = z.infer<typeof forecastSchema>;

/** The pace is measured over a whole week, so that weekends count in proportion. */
const PACE_MS = 7 * DAY;

export async function spendIn(db: Db, project: string, from: number, to: number): Promise<PeriodSpend> {
  const [sums = NO_SPEND] = await db
    .select(spendSums(spendRollups))
    .from(spendRollups)
    .where(and(eq(spendRollups.project, project), gte(spendRollups.quarter, from), lt(spendRollups.quarter, to)));
  return { ...figuresOf(sums), from: toIso(from), to: toIso(to) };
}

export async function loadForecast(db: Db, project: string, timeZone: string, now: number): Promise<SpendForecast> {
  const [day, month] = [periodAround(now, 'day', timeZone), periodAround(now, 'month', timeZone)];
  const [first] = await db
    .select({ at: min(sessions.startedAt) })
    .from(sessions)
    .where(eq(sessions.project, project));
  // The pace is spread over at least a day, because a project's first hour says nothing about its nights.
  const paceMs = Math.max(DAY, Math.min(PACE_MS, now - (first?.at ?? now)));
  const recent = await spendIn(db, project, quarterOf(now - paceMs), quarterOf(now) + QUARTER_MS);
  const soFar = await spendIn(db, project, month.from, month.to);
  return {
    timeZone,
    day: await spendIn(db, project, day.from, day.to),
    month: soFar,
    forecastUsd: soFar.costUsd + (recent.costUsd * (month.to - now)) / paceMs,
    paceDays: paceMs / DAY,
  };
}
