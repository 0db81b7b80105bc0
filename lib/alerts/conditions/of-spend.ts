// The rules on money.

import { DAY, HOUR, MINUTE } from '@/lib/base/time';
import type { Budget } from '@/lib/costs/budgets/budget';
import type { Outlook, PeriodSpend } from '@/lib/costs/budgets/forecast';
import type { Rule } from '../rules/catalogue';
import { NEVER, type Trouble } from './condition';

export interface SessionSpend {
  id: string;
  live: boolean;
  unattended: boolean;
  /** Of its latest run, or of the session if only a transcript shows it. */
  startedAt: number;
  lastEventAt: number;
  costUsd: number;
  /** The part that it had spent before that run, or before its person's last long break. */
  earlierUsd: number;
  /** What it spent from `recentFrom` on. */
  recentUsd: number;
  recentFrom: number;
  /** A stream reports a turn's output only at its end. This is the run's, and the part of it that `recentUsd` holds. */
  lateUsd: number;
  recentLateUsd: number;
}

export interface CacheUse {
  runs: number;
  promptTokens: number;
  cacheRead: number;
  versions: string[];
}

export interface CacheHistory {
  recent: CacheUse & { from: number; lastAt: number; hasLive: boolean };
  baseline: CacheUse;
}

export type ProjectTrouble = Trouble & { subject: string };

/** A first request is dear, and would look like a runaway if it were taken for the pace of its few seconds. */
export const SHORTEST_PACE_MS = 10 * MINUTE;

/** A person comes back to a session after a break, and is not to be told anew each time. */
export const INTERACTIVE_OPEN_MS = 12 * HOUR;

export const RECENT_CACHE_MS = DAY;
const FEWEST_RECENT = 5;
const FEWEST_IN_BASELINE = 10;
const FEWEST_TOKENS = 1e6;
const FEWEST_FORECAST_DAYS = 3;

/** A forecast that hovers at the budget would otherwise fire with every run. */
const FORECAST_CLEARS_AT = 0.95;

function paceOf({ startedAt, recentUsd, recentFrom, lateUsd, recentLateUsd }: SessionSpend, now: number): number {
  const perHourSince = (usd: number, from: number): number => (usd * HOUR) / Math.max(SHORTEST_PACE_MS, now - from);
  return (
    perHourSince(Math.max(0, recentUsd - recentLateUsd), Math.max(startedAt, recentFrom)) +
    perHourSince(lateUsd, startedAt)
  );
}

/** A session that is resumed again and again is told of each time that it has spent its limit once more. */
export function runaway(session: SessionSpend, { sessionUsd, usdPerHour }: Rule<'runaway'>, now: number): Trouble[] {
  const { id, live, unattended, startedAt, lastEventAt, costUsd, earlierUsd } = session;
  const perHour = paceOf(session, now);
  const isOverTotal = Math.floor(costUsd / sessionUsd) > Math.floor(earlierUsd / sessionUsd);
  if (!isOverTotal && !(live && perHour >= usdPerHour)) return [];
  return [
    {
      kind: 'runaway',
      cause: `session ${id}`,
      sign: isOverTotal
        ? { code: 'spent', usd: costUsd, limitUsd: sessionUsd }
        : { code: 'burning', usd: Math.round(perHour), limitUsd: usdPerHour },
      since: Math.min(startedAt, now),
      dueAt: live ? undefined : NEVER,
      until: unattended ? undefined : lastEventAt + INTERACTIVE_OPEN_MS,
    },
  ];
}

function overBudget(
  period: 'day' | 'month',
  spent: PeriodSpend,
  limitUsd: number | null,
  rule: Rule<'budget'>,
  forecastUsd = 0,
): ProjectTrouble[] {
  if (limitUsd === null) return [];
  const { costUsd, estimated, unpriced } = spent;
  const level = costUsd >= limitUsd ? 'used' : costUsd * 100 >= limitUsd * rule.percent ? 'nearly' : 'forecast';
  if (level === 'forecast' && forecastUsd <= limitUsd * FORECAST_CLEARS_AT) return [];
  return [
    {
      kind: 'budget',
      subject: period,
      cause: `${period} ${spent.from} ${level}`,
      isByProject: true,
      sign: {
        code: 'budget',
        period,
        usd: costUsd,
        limitUsd,
        isRough: estimated || unpriced,
        forecastUsd: level === 'forecast' ? Math.round(forecastUsd) : undefined,
      },
      since: Date.parse(spent.from),
      until: Date.parse(spent.to),
      dueAt: level === 'forecast' && forecastUsd <= limitUsd ? NEVER : undefined,
    },
  ];
}

/** Of each budget only the worst level counts. */
export function budgets({ dailyUsd, monthlyUsd }: Budget, outlook: Outlook, rule: Rule<'budget'>): ProjectTrouble[] {
  const forecastUsd = outlook.paceDays >= FEWEST_FORECAST_DAYS ? outlook.forecastUsd : 0;
  return [
    ...overBudget('day', outlook.day, dailyUsd, rule),
    ...overBudget('month', outlook.month, monthlyUsd, rule, forecastUsd),
  ];
}

const readShareOf = ({ cacheRead, promptTokens }: CacheUse): number => cacheRead / (promptTokens || 1);

/** Once open, it stays so until half of the drop is made good. */
export function cacheDrop({ recent, baseline }: CacheHistory, { points }: Rule<'cache_drop'>): ProjectTrouble[] {
  const [rate, usual] = [readShareOf(recent), readShareOf(baseline)];
  const drop = (usual - rate) * 100;
  if (recent.runs === 0 || baseline.runs < FEWEST_IN_BASELINE || drop < points / 2) return [];
  const isSure =
    drop >= points && recent.runs >= FEWEST_RECENT && recent.promptTokens >= FEWEST_TOKENS && recent.hasLive;
  return [
    {
      kind: 'cache_drop',
      subject: 'cache',
      cause: 'cache',
      isByProject: true,
      sign: {
        code: 'cache_drop',
        rate,
        usual,
        newVersions: recent.versions.filter((version) => !baseline.versions.includes(version)),
      },
      since: recent.from,
      until: recent.lastAt + RECENT_CACHE_MS,
      dueAt: isSure ? undefined : NEVER,
    },
  ];
}
