import { desc, sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { conditionsOf, scopedTo, TEAM_TABLES } from '@/db/project-scope';
import { sessions } from '@/db/schema/sessions';
import { createSilence } from '@/lib/alerts/silences';
import { ensureProjects } from '@/lib/projects/store';
import { listHosts } from '@/lib/views/hosts/list';
import { listJobs } from '@/lib/views/jobs/list';
import { listSessions } from '@/lib/views/sessions/list';
import { loadSummariesOf } from '@/lib/views/sessions/summary';
import { onBothDatabases } from '../support/databases';
import { readContextAt, T0 } from '../support/feed';
import { troubledRun } from '../support/projects';
import { hostNamed, Timeline } from '../support/timeline';

const SHOP = { projects: ['shop'], withContent: ['shop'] };
const SCOPED_TABLES = conditionsOf(SHOP).map(([table]) => table);

onBothDatabases((context) => {
  async function fill() {
    const timeline = new Timeline(context.db);
    for (const project of ['shop', 'takeover']) {
      const execution = { id: `${project}-execution`, job: `${project}-job`, project, startedAt: T0 };
      const fields = { id: `${project}-1`, project, execution, host: hostNamed(`${project}-host`) };
      await timeline.finishedRun(troubledRun(project), fields);
      await timeline.setRule('stuck', { severity: 'info' }, project);
      await timeline.channel({ name: `${project}-channel`, projects: [project] });
      await createSilence(context.db, { project, kind: 'stuck', seconds: 60 }, T0);
      await ensureProjects(context.db, [project]);
    }
    await timeline.at(0);
  }

  async function tablesThatShow(db, word) {
    const showing = [];
    for (const table of SCOPED_TABLES)
      if (JSON.stringify(await db.execute(sql`select * from ${sql.identifier(table)}`)).includes(word))
        showing.push(table);
    return showing;
  }

  test('every table is either limited to projects or declared to be the whole team’s', async () => {
    const tables = await context.db.execute(sql`select tablename from pg_tables where schemaname = current_schema()`);
    expect([...SCOPED_TABLES, ...TEAM_TABLES].sort()).toEqual(tables.map(({ tablename }) => tablename).sort());
  });

  test('a query that was built for the whole database is built again for a scoped handle', async () => {
    await fill();
    const ids = (await context.db.select().from(sessions)).map(({ id }) => id);
    const projectsSeenBy = async (db) =>
      (await loadSummariesOf(db, ids, readContextAt(T0))).map(({ project }) => project).sort();
    expect(await projectsSeenBy(context.db)).toEqual(['shop', 'takeover']);
    expect(await projectsSeenBy(scopedTo(context.db, SHOP))).toEqual(['shop']);
  });

  test('a scoped handle reads its own project’s rows in every table, and none of another’s', async () => {
    await fill();
    const db = scopedTo(context.db, SHOP);
    const everywhere = await tablesThatShow(context.db, 'shop');
    expect(everywhere.length).toBeGreaterThan(20);
    expect([await tablesThatShow(db, 'shop'), await tablesThatShow(db, 'takeover')]).toEqual([everywhere, []]);
    expect(await listHosts(db, { limit: 9 }, T0)).toMatchObject({ items: [{ name: 'shop-host' }] });
    expect(await listJobs(db, { limit: 9 }, T0)).toMatchObject({ items: [{ name: 'shop-job', recent: [{}] }] });
  });

  test('content is neither shown nor searched in a project where only status may be read', async () => {
    await fill();
    const db = scopedTo(context.db, { projects: ['shop', 'takeover'], withContent: ['shop'] });
    const list = async (q) => (await listSessions(db, { q, limit: 9 }, readContextAt())).items;
    expect((await list()).map(({ id, title }) => [id, title])).toEqual([
      ['takeover-1', null],
      ['shop-1', 'Fix the canary of shop'],
    ]);
    expect(await list('canary')).toMatchObject([{ id: 'shop-1' }]);
  });

  test('a scoped handle keeps a query’s order and its own `with` clause, counts, and cannot write', async () => {
    await fill();
    const db = scopedTo(context.db, { projects: ['shop', 'takeover'], withContent: [] });
    const ordered = await db.select({ id: sessions.id }).from(sessions).orderBy(desc(sessions.id));
    expect(ordered).toEqual([{ id: 'takeover-1' }, { id: 'shop-1' }]);
    const ofNone = scopedTo(context.db, { projects: [], withContent: [] });
    expect(await ofNone.execute(sql`with every as (select id from sessions) select * from every`)).toHaveLength(0);
    expect([await db.$count(sessions), await ofNone.$count(sessions)]).toEqual([2, 0]);
    await expect(db.delete(sessions)).rejects.toThrow();
    expect(await context.db.$count(sessions)).toBe(2);
  });
});
