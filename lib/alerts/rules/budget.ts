import { formatCount, formatUsd } from '@/lib/base/format';
import { BUDGET, type Budget, budgetOf } from '@/lib/costs/budgets/budget';
import { loadForecast, type PeriodSpend, type SpendForecast } from '@/lib/costs/budgets/forecast';
import { type Detection, NEVER } from '../condition';
import type { ProjectDetection } from '../rule';
import { defineRule, type RuleConfig } from '../rule';
import { percent } from '../thresholds';

interface BudgetUse {
  code: 'budget';
  period: 'day' | 'month';
  usd: number;
  limitUsd: number;
  isRough: boolean;
  forecastUsd?: number;
}

type Found = Detection<BudgetUse> & { subject: string };

const FEWEST_FORECAST_DAYS = 3;

/** Without this margin, a forecast that hovers at the budget would fire with every run. */
const FORECAST_CLEARS_AT = 0.95;

/** Reports only the worst level that applies: used up, nearly used, or forecast to run over. */
function overBudget(
  period: 'day' | 'month',
  spent: PeriodSpend,
  limitUsd: number | null,
  config: RuleConfig<'percent'>,
  forecastUsd = 0,
): Found[] {
  if (limitUsd === null) return [];
  const { costUsd, estimated, unpriced } = spent;
  const level = costUsd >= limitUsd ? 'used' : costUsd * 100 >= limitUsd * config.percent ? 'nearly' : 'forecast';
  if (level === 'forecast' && forecastUsd <= limitUsd * FORECAST_CLEARS_AT) return [];
  return [
    {
      subject: period,
      cause: `${period} ${spent.from} ${level}`,
      isByProject: true,
      evidence: {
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

export function checkBudget(
  { dailyUsd, monthlyUsd }: Budget,
  forecast: SpendForecast,
  config: RuleConfig<'percent'>,
): Found[] {
  const forecastUsd = forecast.paceDays >= FEWEST_FORECAST_DAYS ? forecast.forecastUsd : 0;
  return [
    ...overBudget('day', forecast.day, dailyUsd, config),
    ...overBudget('month', forecast.month, monthlyUsd, config, forecastUsd),
  ];
}

function describeBudget({ period, usd, limitUsd, isRough, forecastUsd }: BudgetUse): string {
  const budget = `the ${period === 'day' ? 'daily' : 'monthly'} budget of ${formatUsd(limitUsd)}`;
  const spent = `${isRough ? 'about ' : ''}${formatUsd(usd)}`;
  return forecastUsd === undefined
    ? `${Math.floor((usd * 100) / limitUsd)}% of ${budget} is used: ${spent}`
    : `At this pace the month ends at about $${formatCount(forecastUsd)}, against ${budget}; ${spent} is spent`;
}

export const budget = defineRule({
  kind: 'budget',
  label: 'Budget',
  firesWhen: 'A project’s budget is nearly used, is used up, or will be by the month’s end.',
  severity: 'warning',
  thresholds: { percent: percent('Nearly used at', 80) },
  lifecycle: { supersededBy: ['budget'] },

  async queryProjects({ db, settings, configIn, now }) {
    const all: ProjectDetection<BudgetUse>[] = [];
    for (const project of settings.projectsWith(BUDGET)) {
      const limits = budgetOf(settings, project);
      if (!limits) continue;
      const forecast = await loadForecast(db, project, limits.timeZone, now);
      all.push(...checkBudget(limits, forecast, configIn(project)).map((found) => ({ ...found, project })));
    }
    return all;
  },

  describe: describeBudget,
  advise: () => 'See where the money went on the project’s page, then cut back or raise the budget.',
});
