import { beforeEach, describe, expect, test } from 'vitest';
import { BUDGET } from '@/lib/costs/budgets/budget';
import { ownPricesSchema } from '@/lib/costs/prices/price-list';
import { loadPriceTable, saveOwnPrices } from '@/lib/costs/prices/table';
import { renameProject, undoRename } from '@/lib/pipeline/rename-project';
import { repriceStep } from '@/lib/pipeline/reprice';
import { replaceSetting } from '@/lib/settings/store';
import { costReport } from '@/lib/views/costs/report';
import { loadProject } from '@/lib/views/projects/detail';
import { onBothDatabases } from '../../../support/databases';
import { allSessions, DAY, deliver, fileOf, MINUTE, T0 } from '../../../support/feed';
import { init, reply, result, total } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

const million = (model) => reply({ model, used: { input: 1e6, output: 0 } });

onBothDatabases((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  async function settled(groupBy = 'project') {
    while ((await repriceStep(context.db, T0)).length > 0);
    const report = await costReport(context.db, { groupBy, timeZone: 'UTC' });
    // By host it is summed from the sessions' own rows, and otherwise from the rollups.
    expect(report.total).toEqual((await costReport(context.db, { groupBy: 'host', timeZone: 'UTC' })).total);
    return report;
  }
  const setPrices = (own) => saveOwnPrices(context.db, ownPricesSchema.parse(own));
  const costs = async () => Object.fromEntries((await settled()).groups.map(({ key, costUsd }) => [key, costUsd]));

  describe('a change of prices', () => {
    test('reprices the list cost from its day on, leaves what the CLI reported, and can be taken back', async () => {
      const modelUsage = { 'claude-opus-5-6': total({ input: 1e6, output: 0, costUSD: 4 }) };
      for (const days of [0, 2]) {
        timeline.now = T0 + days * DAY;
        await timeline.finishedRun([init(), million(), result({ modelUsage })]);
      }
      await setPrices({ prices: [{ model: 'claude-opus-5-6', from: '2026-12-26', rates: [3, 0, 0, 0, 0] }] });
      expect((await settled('day')).groups).toMatchObject([
        { costUsd: 4, listCostUsd: 4 },
        { costUsd: 4, listCostUsd: 3 },
      ]);
      await setPrices({});
      expect((await settled()).total.listCostUsd).toBe(8);
    });

    test('gives a price to an unpriced model, by a row of its own or by an alias', async () => {
      const arn = 'arn:aws:bedrock:eu-west-1:1:application-inference-profile/abc';
      await timeline.finishedRun([init(), million('glm-5'), million(arn)]);
      expect([(await settled()).total, await loadPriceTable(context.db)]).toMatchObject([
        { unpriced: true, listCostUsd: 0 },
        { unpricedModels: [arn, 'glm-5'] },
      ]);
      await setPrices({
        prices: [{ model: 'glm-5', rates: [0.5, 0, 0, 0, 0] }],
        aliases: [{ alias: arn, model: 'us.anthropic.claude-haiku-4-5-v1:0' }],
      });
      expect((await settled()).total).toMatchObject({ unpriced: false, listCostUsd: 1.5, costUsd: 1.5 });
    });

    test('goes in steps, while new events arrive', async () => {
      await deliver(
        context.db,
        Array.from({ length: 250 }, (_, index) => fileOf([{ ...million(), session_id: `s${index}` }])),
      );
      await setPrices({ prices: [{ model: 'claude-opus-5-6', rates: [1, 0, 0, 0, 0] }] });
      await repriceStep(context.db, T0);
      expect((await loadPriceTable(context.db)).pendingSessions).toBe(150);
      await Promise.all([
        repriceStep(context.db, T0),
        repriceStep(context.db, T0),
        timeline.finishedRun([million()], { id: 's249' }),
      ]);
      expect((await settled()).total.listCostUsd).toBe(251);
    });
  });

  describe('a project', () => {
    const spend = (project) => timeline.finishedRun([init(), million(), result({ is_error: true })], { project });
    const rename = (from, to) => renameProject(context.db, { from, to });

    test('that is renamed keeps its history, settings, channels and open alerts, and its hosts need no change', async () => {
      const channel = await timeline.channel({ projects: ['old'] });
      await timeline.setRule('failed', { severity: 'critical' }, 'old');
      await spend('old');
      await timeline.at(0);
      await rename('old', 'new');
      await spend('old');
      await timeline.finishedRun([init()], { project: 'old' });
      expect(await timeline.at(MINUTE)).toMatchObject([
        { kind: 'lost' },
        { severity: 'critical', projects: ['new'], sessionCount: 2 },
      ]);
      expect([await costs(), channel.received()]).toEqual([{ new: 8 }, ['firing failed', 'firing lost']]);
      expect((await loadProject(context.db, 'old', 'UTC', T0)).name).toBe('new');
    });

    test('that is merged can be split off again, also after a later rename', async () => {
      for (const project of ['a', 'b', 'b']) await spend(project);
      await rename('a', 'b');
      await rename('b', 'c');
      expect(await costs()).toEqual({ c: 12 });
      await undoRename(context.db, 'a');
      expect(await costs()).toEqual({ c: 8, a: 4 });
    });

    const setBudget = (project, monthlyUsd) =>
      replaceSetting(context.db, { name: BUDGET, project, value: { monthlyUsd, timeZone: 'UTC' } });
    const budgetOf = async (name) => (await loadProject(context.db, name, 'UTC', T0)).budget?.monthlyUsd;

    test('that is split off again has its own budget and channels, and the other project has not', async () => {
      for (const [project, dollars] of Object.entries({ a: 100, b: 900 })) {
        await timeline.finishedRun([init(), result()], { project });
        await setBudget(project, dollars);
      }
      const channel = await timeline.channel({ projects: ['a'] });
      await rename('a', 'b');
      await spend('b');
      await timeline.at(0);
      await undoRename(context.db, 'a');
      await settled();
      await timeline.finishedRun([init()], { project: 'b' });
      await timeline.at(MINUTE);
      expect(channel.received()).toEqual(['firing failed']);
      await timeline.finishedRun([init()], { project: 'a' });
      await timeline.at(2 * MINUTE);
      expect([channel.received(), await budgetOf('a'), await budgetOf('b')]).toEqual([
        ['firing failed', 'firing lost'],
        100,
        900,
      ]);
    });

    test('whose rename is undone keeps what was set up under the new name', async () => {
      await timeline.finishedRun([init(), result()], { project: 'a' });
      await rename('a', 'b');
      await setBudget('b', 100);
      const channel = await timeline.channel({ projects: ['b'] });
      await undoRename(context.db, 'a');
      await settled();
      await spend('a');
      await timeline.at(0);
      expect([channel.received(), await budgetOf('a')]).toEqual([['firing failed'], 100]);
    });

    test('that takes the name of one that it absorbed keeps its own settings', async () => {
      for (const project of ['a', 'b']) await spend(project);
      await setBudget('a', 100);
      await setBudget('b', 900);
      await rename('a', 'b');
      await rename('b', 'a');
      expect(await budgetOf('a')).toBe(900);
    });

    test('can take its old name back, but not another’s', async () => {
      for (const project of ['a', 'x']) await spend(project);
      await rename('a', 'b');
      await expect(rename('x', 'a')).rejects.toThrow('a is already a former name of b');
      await rename('b', 'a');
      await settled();
      expect((await allSessions(context.db)).map(({ project }) => project).sort()).toEqual(['a', 'x']);
    });
  });
});
