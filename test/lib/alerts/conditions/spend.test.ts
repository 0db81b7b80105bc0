import { beforeEach, describe, expect, test } from 'vitest';
import { BUDGET } from '@/lib/costs/budgets/budget';
import { replaceSetting } from '@/lib/settings/store';
import { loadProject } from '@/lib/views/projects/detail';
import { onOneDatabase } from '../../../support/databases';
import { DAY, HOUR, MINUTE, SECOND } from '../../../support/feed';
import { init, prompt, reply, result, row, total } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

const spending = (dollars) => reply({ used: { input: dollars * 250_000, output: 0 } });

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db, Date.parse('2026-11-01T00:00:00Z'));
  });
  const open = async (elapsed) => (await timeline.at(elapsed)).map(({ what }) => what);

  async function spend(elapsed, dollars) {
    timeline.now = timeline.start + elapsed;
    await timeline.finishedRun([init(), spending(dollars), result()]);
  }

  describe('budget', () => {
    const setBudget = (value) =>
      replaceSetting(context.db, { name: BUDGET, project: 'api', value: { timeZone: 'UTC', ...value } });

    test('fires at 80% and again at 100%, and ends with the day of its own time zone', async () => {
      const chat = await timeline.channel({ type: 'slack' });
      await setBudget({ dailyUsd: 10, timeZone: 'Asia/Kolkata' });
      await spend(0, 7.99);
      expect(await open(HOUR)).toEqual([]);
      await spend(HOUR, 0.01);
      expect(await open(HOUR)).toEqual(['80% of the daily budget of $10.00 is used: $8.00']);
      await spend(2 * HOUR, 2);
      expect(await open(2 * HOUR)).toEqual(['100% of the daily budget of $10.00 is used: $10.00']);
      expect([
        (await open(18.5 * HOUR - SECOND)).length,
        (await open(18.5 * HOUR)).length,
        chat.requests.length,
      ]).toEqual([1, 0, 2]);
    });

    test('forecasts the month from the last week, once there are three days to go by', async () => {
      await setBudget({ monthlyUsd: 250 });
      for (const day of [0, 1, 2]) await spend(day * DAY, 10);
      expect(await open(3 * DAY - HOUR)).toEqual([]);
      expect(await open(3 * DAY)).toEqual([
        'At this pace the month ends at about $300, against the monthly budget of $250.00; $30.00 is spent',
      ]);
      expect((await loadProject(context.db, 'api', 'UTC', timeline.now)).forecastUsd).toBe(300);
      await timeline.at(3.7 * DAY);
      expect(await open(3.7 * DAY + MINUTE)).toHaveLength(1);
      await timeline.at(5 * DAY);
      expect(await open(5 * DAY + MINUTE)).toEqual([]);
    });
  });

  describe('runaway', () => {
    test('fires on a session’s whole spend while it runs, and ends with it', async () => {
      await timeline.setRule('runaway', { usdPerHour: 1000 });
      const run = await timeline.run([init(), spending(49)]);
      expect(await open(0)).toEqual([]);
      await run.write([spending(1)]);
      expect(await open(SECOND)).toEqual(['The session has spent $50.00; its limit is $50.00']);
      await run.end([result()]);
      await timeline.at(2 * SECOND);
      expect(await open(MINUTE)).toEqual([]);
    });

    test('fires on its pace, but not on one expensive first request or a run that is over', async () => {
      await spend(0, 80);
      const run = await timeline.run([init(), spending(9)]);
      expect(await open(5 * SECOND)).toEqual([]);
      await run.write([spending(3)]);
      expect(await open(5 * MINUTE)).toEqual(['The session is spending about $72 an hour; its limit is $60.00']);
    });

    test('does not take the output of a long turn, which its result reports, for the pace of that moment', async () => {
      const run = await timeline.run([init(), spending(1)]);
      timeline.now += 4 * HOUR;
      const modelUsage = { 'claude-opus-5-6': total({ input: 250_000, output: 2e6, costUSD: 41 }) };
      await run.write([result({ modelUsage }), init()]);
      expect(await open(4 * HOUR + SECOND)).toEqual([]);
    });

    test('fires in the run that takes a session past its limit, and not at every resume after it', async () => {
      const fired = [];
      for (const [index, dollars] of [49, 2, 2, 48].entries()) {
        await timeline.setRule('runaway', { usdPerHour: 1000 });
        await timeline.at(index * DAY);
        const run = await timeline.run([init(), spending(dollars)], { id: 's1' });
        fired.push((await open(index * DAY + SECOND)).length);
        await run.end([result()]);
        await timeline.at(index * DAY + 2 * SECOND);
      }
      expect(fired).toEqual([0, 1, 0, 1]);
    });

    test('fires for an interactive session once, however often its person takes a break', async () => {
      const channel = await timeline.channel();
      const run = await timeline.run([row(prompt('Go')), row(spending(60))], { kind: 'file' });
      for (const hours of [0, 1, 2]) await timeline.at(hours * HOUR);
      await run.write([row(prompt('More'))]);
      await timeline.at(2 * HOUR);
      expect(channel.received()).toEqual(['firing runaway']);
    });
  });

  test('cache_drop sees sessions that began long ago, and takes each run’s own version', async () => {
    const resume = (id, read, claude_code_version) =>
      timeline.finishedRun(
        [init({ claude_code_version }), reply({ used: { input: 0, read, write: 400_000 - read } }), result()],
        { id },
      );
    for (let index = 0; index < 10; index++) await resume(`old${index}`, 360_000, '2.1.1');
    await timeline.at(10 * DAY);
    for (let index = 0; index < 10; index++) await resume(`old${index}`, 0, '2.1.2');
    expect(await open(10 * DAY)).toEqual([
      'The cache hit rate fell to 0% from the usual 90%; CLI version 2.1.2 is new here',
    ]);
  });

  test('cache_drop fires against the project’s own baseline, and names the new version', async () => {
    const session = (read, claude_code_version, project) =>
      timeline.finishedRun(
        [init({ claude_code_version }), reply({ used: { input: 0, read, write: 400_000 - read } }), result()],
        { project },
      );
    for (let index = 0; index < 10; index++)
      await Promise.all([session(360_000, '2.1.1', 'api'), session(200_000, '2.1.1', 'cold')]);
    await timeline.at(2 * DAY);
    for (let index = 0; index < 4; index++)
      await Promise.all([session(200_000, '2.1.2', 'api'), session(200_000, '2.1.2', 'cold')]);
    expect(await open(2 * DAY)).toEqual([]);
    await Promise.all([session(200_000, '2.1.2', 'api'), session(200_000, '2.1.2', 'cold')]);
    expect(await timeline.at(2 * DAY)).toMatchObject([
      { summary: 'The cache hit rate fell to 50% from the usual 90%; CLI version 2.1.2 is new here (api)' },
    ]);
  });
});
