import { beforeEach, describe, expect, test } from 'vitest';
import { loadGrants } from '@/lib/access/grants';
import { createToken, findToken } from '@/lib/access/tokens';
import { setAcknowledged } from '@/lib/alerts/acknowledge';
import { BUDGET } from '@/lib/costs/budgets/budget';
import { renameProject, undoRename } from '@/lib/pipeline/rename-project';
import { repriceStep } from '@/lib/pipeline/reprice';
import { replaceSetting } from '@/lib/settings/store';
import { costReport } from '@/lib/views/costs/report';
import { loadProject } from '@/lib/views/projects/detail';
import { listProjects } from '@/lib/views/projects/list';
import { onBothDatabases } from '../../support/databases';
import { allSessions, HOUR, MINUTE, T0 } from '../../support/feed';
import { init, reply, result } from '../../support/messages';
import { Timeline } from '../../support/timeline';

const million = () => reply({ used: { input: 1e6, output: 0 } });

onBothDatabases((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  async function settled() {
    while ((await repriceStep(context.db, T0)).length > 0);
    const report = await costReport(context.db, { groupBy: 'project', timeZone: 'UTC' });
    expect(report.total).toEqual((await costReport(context.db, { groupBy: 'host', timeZone: 'UTC' })).total);
    return report;
  }
  const costs = async () => Object.fromEntries((await settled()).groups.map(({ key, costUsd }) => [key, costUsd]));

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

    const projects = async () => (await listProjects(context.db, { limit: 9 })).items;

    test('that is renamed, merged and split off has its id, its sessions, its earlier name and its budget', async () => {
      for (const [project, dollars] of Object.entries({ a: 100, c: 900 })) {
        await spend(project);
        await setBudget(project, dollars);
      }
      const [a, c] = await projects();
      await rename('a', 'b');
      await rename('b', 'c');
      expect(await projects()).toMatchObject([{ id: c.id, formerNames: ['a', 'b'], budget: { monthlyUsd: 900 } }]);
      await undoRename(context.db, 'b');
      await spend('a');
      expect([await costs(), await projects()]).toMatchObject([
        { b: 8, c: 4 },
        [
          { id: a.id, formerNames: ['a'], budget: { monthlyUsd: 100 } },
          { id: c.id, formerNames: [], budget: { monthlyUsd: 900 } },
        ],
      ]);
    });

    test('that is split off takes along those that it had absorbed', async () => {
      for (const project of ['a', 'b', 'c']) await spend(project);
      await rename('a', 'b');
      await rename('b', 'c');
      await undoRename(context.db, 'b');
      expect(await costs()).toEqual({ b: 8, c: 4 });
    });

    test('whose rename is undone can still be found by the name that it had meanwhile', async () => {
      await spend('a');
      await rename('a', 'b');
      await undoRename(context.db, 'a');
      expect([await costs(), (await loadProject(context.db, 'b', 'UTC', T0)).name]).toEqual([{ a: 4 }, 'a']);
    });

    test('that loses a former name with sessions leaves them its people, under an id of their own', async () => {
      await spend('a');
      const { token } = await createToken(
        context.db,
        { name: 't', scope: 'read', createdBy: 'me', projects: ['a'] },
        T0,
      );
      await rename('a', 'b');
      await spend('b');
      await undoRename(context.db, 'a');
      const grants = await loadGrants(context.db, (await findToken(context.db, token)).grants);
      expect([await costs(), grants.map(({ project }) => project)]).toEqual([{ a: 4, b: 4 }, ['a', 'b']]);
      expect(new Set((await projects()).map(({ id }) => id)).size).toBe(2);
    });

    test('that is merged does not hand its acknowledged budget alert to the other', async () => {
      const channel = await timeline.channel({ kinds: ['budget'] });
      for (const [project, dollars] of Object.entries({ a: 3, b: 7 })) {
        await timeline.finishedRun([init(), million(), result()], { project });
        await setBudget(project, dollars);
      }
      const [{ id }] = await timeline.at(0);
      await setAcknowledged(context.db, id, true, T0);
      await rename('a', 'b');
      await timeline.at(MINUTE);
      expect(await timeline.alerts({ project: 'b' })).toMatchObject([
        { state: 'firing', projects: ['b'], what: expect.stringContaining('$7.00') },
        { id, projects: ['a'], ending: 'expired', what: expect.stringContaining('$3.00') },
      ]);
      expect(channel.received().sort()).toEqual(['firing budget', 'firing budget', 'resolved budget']);
    });

    test('keeps its name on past alerts through a merge, while its open alert goes with it there and back', async () => {
      await timeline.finishedRun([init(), result()], { project: 'b' });
      await spend('a');
      const [past] = await timeline.at(0);
      await timeline.at(2 * HOUR);
      await spend('a');
      const [open] = await timeline.at(2 * HOUR + MINUTE);
      await rename('a', 'b');
      await timeline.at(2 * HOUR + 2 * MINUTE);
      expect(await timeline.alerts()).toMatchObject([
        { id: open.id, state: 'firing', projects: ['b'] },
        { id: past.id, state: 'resolved', projects: ['a'] },
      ]);
      await undoRename(context.db, 'a');
      expect(await timeline.at(2 * HOUR + 3 * MINUTE)).toMatchObject([
        { id: open.id, projects: ['a'], clearsAt: null },
      ]);
    });
  });
});
