import { describe, expect, test } from 'vitest';
import { NEVER } from '@/lib/alerts/condition';
import { DEFAULT_RULES } from '@/lib/alerts/config';
import { checkBudget } from '@/lib/alerts/rules/budget';
import { checkCache } from '@/lib/alerts/rules/cache-drop';
import { checkSpend } from '@/lib/alerts/rules/runaway';
import { around } from '../../../support/decisions';
import { DAY, HOUR, MINUTE, T0 } from '../../../support/feed';

/** A condition that is never due keeps an open alert open, but does not open one. */
const effectsOf = (found) => found.map(({ dueAt }) => (dueAt === NEVER ? 'holds' : 'fires'));

describe('runaway', () => {
  /** A live, unattended run that began at T0. */
  function check(fields, elapsed = HOUR) {
    const run = { id: 's1', live: true, unattended: true, startedAt: T0, lastEventAt: T0, recentFrom: T0 };
    const nothing = { costUsd: 0, earlierUsd: 0, recentUsd: 0, lateUsd: 0, recentLateUsd: 0 };
    return checkSpend({ ...run, ...nothing, ...fields }, DEFAULT_RULES.runaway, T0 + elapsed);
  }

  test.each([
    [{ costUsd: 49.99 }, []],
    [{ costUsd: 50 }, ['fires']],
    [{ costUsd: 50, live: false }, ['holds']],
    [{ costUsd: 99.99, earlierUsd: 50 }, []],
    [{ costUsd: 100, earlierUsd: 50 }, ['fires']],
  ])('against a limit of $50, %j gives %j', (fields, effects) => {
    expect(effectsOf(check(fields))).toEqual(effects);
  });

  test('its pace is measured over ten minutes at least', () => {
    expect([check({ recentUsd: 9.99 }, 0), check({ recentUsd: 10 }, 0)]).toMatchObject([
      [],
      [{ evidence: { code: 'burning', usd: 60, limitUsd: 60 } }],
    ]);
  });

  test('$20 is too fast until it has taken more than 20 minutes', () => {
    const effectsAt = (elapsed) => effectsOf(check({ recentUsd: 20 }, elapsed));
    expect(around(20 * MINUTE + 1, effectsAt)).toEqual([['fires'], []]);
  });

  test('output that a result reports late is spread over the whole run', () => {
    const reported = { recentUsd: 40, recentFrom: T0 + HOUR - 15 * MINUTE };
    expect([check(reported), check({ ...reported, lateUsd: 40, recentLateUsd: 40 })].map(effectsOf)).toEqual([
      ['fires'],
      [],
    ]);
  });

  test('a run that is over has no pace', () => {
    expect(check({ recentUsd: 40, live: false }, MINUTE)).toEqual([]);
  });

  test('an interactive session’s condition ends twelve hours after its last event', () => {
    expect(check({ costUsd: 50, unattended: false })).toMatchObject([{ until: T0 + 12 * HOUR }]);
  });
});

describe('budget', () => {
  const DAY_SPAN = { from: '2026-12-25T00:00:00.000Z', to: '2026-12-26T00:00:00.000Z' };
  const MONTH_SPAN = { from: '2026-12-01T00:00:00.000Z', to: '2027-01-01T00:00:00.000Z' };

  function check(limits, { dayUsd = 0, monthUsd = dayUsd, forecastUsd = 0, paceDays = 7, ...marks }) {
    const day = { ...DAY_SPAN, costUsd: dayUsd, ...marks };
    const month = { ...MONTH_SPAN, costUsd: monthUsd, ...marks };
    const budget = { dailyUsd: null, monthlyUsd: null, ...limits };
    return checkBudget(budget, { day, month, forecastUsd, paceDays }, DEFAULT_RULES.budget);
  }

  test.each([
    [7.99, []],
    [8, ['nearly']],
    [9.99, ['nearly']],
    [10, ['used']],
  ])('$%d of a daily $10 gives %j, until the day ends', (dayUsd, levels) => {
    expect(check({ dailyUsd: 10 }, { dayUsd })).toMatchObject(
      levels.map((level) => ({ cause: `day ${DAY_SPAN.from} ${level}`, until: Date.parse(DAY_SPAN.to) })),
    );
  });

  test.each([
    [{ forecastUsd: 95 }, []],
    [{ forecastUsd: 95.01 }, ['holds']],
    [{ forecastUsd: 100 }, ['holds']],
    [{ forecastUsd: 100.01 }, ['fires']],
    [{ forecastUsd: 500, paceDays: 2.99 }, []],
    [{ forecastUsd: 500, paceDays: 3 }, ['fires']],
  ])('against a monthly $100, %j gives %j', (spent, effects) => {
    expect(effectsOf(check({ monthlyUsd: 100 }, spent))).toEqual(effects);
  });

  test('the day and the month each report only their worst level', () => {
    const found = check({ dailyUsd: 10, monthlyUsd: 100 }, { dayUsd: 10, monthUsd: 80, forecastUsd: 500 });
    expect(found.map(({ cause }) => cause)).toEqual([`day ${DAY_SPAN.from} used`, `month ${MONTH_SPAN.from} nearly`]);
  });

  test.each(['estimated', 'unpriced'])('spend that is %s is marked as rough', (mark) => {
    expect(check({ dailyUsd: 10 }, { dayUsd: 10, [mark]: true })).toMatchObject([{ evidence: { isRough: true } }]);
  });
});

describe('cache_drop', () => {
  /** The baseline has a hit rate of 75%. By default the recent runs are just enough to go by. */
  function check({ percent = 50, promptTokens = 1e6, baselineRuns = 10, ...fields }) {
    const baseline = { runs: baselineRuns, promptTokens: 1e6, cacheRead: 750_000, versions: ['2.1.1'] };
    const use = { runs: 5, promptTokens, cacheRead: (promptTokens * percent) / 100, versions: ['2.1.1', '2.1.2'] };
    const recent = { ...use, from: T0 - HOUR, lastAt: T0, hasLive: true, ...fields };
    return checkCache({ recent, baseline }, DEFAULT_RULES.cache_drop);
  }

  test.each([
    [{ percent: 65.1 }, []],
    [{ percent: 64.9 }, ['holds']],
    [{ percent: 55.1 }, ['holds']],
    [{ percent: 54.9 }, ['fires']],
    [{ runs: 4 }, ['holds']],
    [{ promptTokens: 999_999 }, ['holds']],
    [{ hasLive: false }, ['holds']],
    [{ baselineRuns: 9 }, []],
  ])('against a usual 75 percent, %j gives %j', (recent, effects) => {
    expect(effectsOf(check(recent))).toEqual(effects);
  });

  test('it names the versions that are new, and ends a day after the last run', () => {
    expect(check({})).toMatchObject([
      { evidence: { rate: 0.5, usual: 0.75, newVersions: ['2.1.2'] }, until: T0 + DAY },
    ]);
  });
});
