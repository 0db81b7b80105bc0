import { beforeEach, expect, test } from 'vitest';
import { costReport } from '@/lib/views/costs/report';
import { DIMENSIONS } from '@/lib/views/dimensions';
import { filterChoices } from '@/lib/views/filters/choices';
import { listSessions } from '@/lib/views/sessions/list';
import { onOneDatabase } from '../../../support/databases';
import { deliver, fileOf, readContextAt, sourceOf } from '../../../support/feed';
import { init, reply, result } from '../../../support/messages';

const sessionOf = (session_id, source) => ({
  ...fileOf([init({ session_id }), reply({ session_id }), result({ session_id })], { project: session_id }),
  source: sourceOf(source),
});

onOneDatabase((context) => {
  beforeEach(() =>
    deliver(context.db, [sessionOf('a', { user: 'ada', labels: { 'team:x': 'y=z' } }), sessionOf('b', {})]),
  );

  const report = (query) => costReport(context.db, { timeZone: 'UTC', groupBy: 'day', ...query });
  const sessionIds = async (filter) =>
    (await listSessions(context.db, { limit: 10, ...filter }, readContextAt())).items.map(({ id }) => id);

  test.each(DIMENSIONS)(
    'each group by $name is what its filter selects, in costs and in sessions',
    async ({ name, hasKeys }) => {
      const { total, groups } = await report({ groupBy: hasKeys ? `${name}:team:x` : name });
      expect(total.costUsd).toBeGreaterThan(0);
      const found = [];
      for (const { key, costUsd } of groups) {
        const filter = { [name]: hasKeys ? `team:x=${key}` : key };
        expect((await report(filter)).total.costUsd).toBe(costUsd);
        found.push(...(await sessionIds(filter)));
      }
      expect(found.sort()).toEqual(['a', 'b']);
      expect(await sessionIds({ [name]: 'no=such' })).toEqual([]);
    },
  );

  test('filters offer the values that sessions have', async () => {
    expect(await filterChoices(context.db)).toMatchObject({
      projects: ['a', 'b'],
      models: ['claude-opus-5-6'],
      hosts: ['build-01'],
      users: ['ada'],
      labels: ['team:x=y=z'],
      versions: [init().claude_code_version],
    });
  });
});
