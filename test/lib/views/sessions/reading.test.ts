import { beforeEach, describe, expect, test } from 'vitest';
import { findErrors, findText } from '@/lib/events/store';
import { listEvents } from '@/lib/views/sessions/events';
import { listSessions } from '@/lib/views/sessions/list';
import { timelineOf } from '@/lib/views/sessions/spans';
import { loadTimeline } from '@/lib/views/sessions/timeline';
import { onBothDatabases } from '../../../support/databases';
import { HOUR, MINUTE, readContextAt, SECOND, T0 } from '../../../support/feed';
import { call, init, prompt, reply, result, system, toolResult } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

onBothDatabases((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });
  const keysOf = ({ items }) => items.map(({ key }) => key);

  describe('one session', () => {
    const page = (query) => listEvents(context.db, 's1', { limit: 4, ...query });

    test('its events can be paged from the end, and both ways from any of them', async () => {
      await timeline.run(Array.from({ length: 10 }, (_, index) => reply({ uuid: `${index}` })));
      const [last, middle] = [await page({ before: 'end' }), await page({ around: '3' })];
      expect([keysOf(last), last.nextCursor, keysOf(middle)].join(' ')).toBe('6,7,8,9  2,3,4,5');
      const first = await page({ before: middle.previousCursor });
      expect([keysOf(first), first.previousCursor, keysOf(await page({ cursor: middle.nextCursor }))]).toEqual([
        ['0', '1'],
        null,
        ['6', '7', '8', '9'],
      ]);
    });

    test('a tool’s calls, its errors and a text are found, each at its call', async () => {
      await timeline.run([
        call('t1', 'Bash', { command: 'grep "50%" a_b' }, { uuid: 'bash' }),
        toolResult('t1', 'No SUCH file', { isError: true, uuid: 'answer' }),
        call('t2', 'Read', { file_path: 'axb' }, { uuid: 'read' }),
        result({ is_error: true, uuid: 'end' }),
      ]);
      const found = async (text) => keysOf(await findText(context.db, 's1', text));
      expect([keysOf(await page({ tool: 'Bash' })), keysOf(await findErrors(context.db, 's1'))]).toEqual([
        ['bash', 'answer'],
        ['bash', 'end'],
      ]);
      expect(await Promise.all(['such FILE', '"50%"', 'a_b', 'file_path', 't1', '\\'].map(found))).toEqual([
        ['bash'],
        ['bash'],
        ['bash'],
        [],
        [],
        [],
      ]);
    });

    test('a slice of many short spans keeps the share of each kind', () => {
      const calls = Array.from({ length: 3000 }, (_, index) => ({ kind: 'tool', from: index * 3, to: index * 3 + 1 }));
      const { slices } = timelineOf(calls, 0, 9000);
      expect(slices.reduce((sum, { shares }) => sum + shares.tool, 0)).toBeCloseTo(1 / 3);
    });

    test('its time is divided between the model, tools and waiting', async () => {
      const run = await timeline.run([init()]);
      const script = [
        [5 * SECOND, system('api_retry', { attempt: 1, retry_delay_ms: 20_000 })],
        [30 * SECOND, call('t1', 'Bash'), call('t2', 'Read')],
        [31 * SECOND, toolResult('t2')],
        [5 * MINUTE, toolResult('t1')],
        [6 * MINUTE, reply(), result()],
        [HOUR, init()],
      ];
      for (const [elapsed, ...messages] of script) {
        timeline.now = T0 + elapsed;
        await run.write(messages);
      }
      const { totalMs, longest, slices, tools } = await loadTimeline(context.db, 's1', T0 + HOUR + 2 * SECOND);
      expect([totalMs, longest[0].label, tools]).toEqual([
        { model: 72 * SECOND, tool: 270 * SECOND, waiting: 20 * SECOND + 54 * MINUTE },
        'Bash',
        ['Bash', 'Read'],
      ]);
      expect(Math.max(...slices.filter(({ kind }) => kind === 'waiting').map(({ share }) => share))).toBeLessThan(0.1);
    });
  });

  describe('all sessions', () => {
    const ids = async (query) =>
      (await listSessions(context.db, { limit: 50, ...query }, readContextAt(T0))).items.map(({ id }) => id);

    beforeEach(async () => {
      const failing = [
        call('t1', 'Bash', { command: 'npm run db:migrate' }),
        toolResult('t1', `${'noise '.repeat(500)}ECONNREFUSED 5432`, { isError: true }),
      ];
      await timeline.finishedRun([prompt('Größe des Warenkorbs'), ...failing, reply({ used: { input: 1e6 } })], {
        id: 'abc-1',
        user: 'ci',
        labels: { team: 'a' },
      });
      const slow = await timeline.run(
        [call('t1', 'Edit', { file_path: '/src/cart/total.ts' }), toolResult('t1', 'ECONNREFUSED')],
        { id: 'xyz-2' },
      );
      timeline.now += MINUTE;
      await slow.end([reply({ model: 'claude-haiku-4-5' })]);
    });

    test.each([
      ['GRÖßE waren', ['abc-1']],
      ['xyz', ['xyz-2']],
      ['db:migrate', ['abc-1']],
      ['cart/total.ts', ['xyz-2']],
      ['econnrefused', ['abc-1']],
      ["'); & | !:* %", []],
    ])('a search for %s finds %j', async (q, expected) => expect(await ids({ q })).toEqual(expected));

    test('they filter by user, label and any model that they used', async () => {
      expect([
        await ids({ user: 'ci' }),
        await ids({ label: 'team=a' }),
        await ids({ model: 'claude-haiku-4-5' }),
        (await ids({ model: 'claude-opus-5-6' })).length,
      ]).toEqual([['abc-1'], ['abc-1'], ['xyz-2'], 2]);
    });

    test.each([
      ['cost', ['abc-1', 'xyz-2']],
      ['duration', ['xyz-2', 'abc-1']],
    ])('they sort by %s, from page to page', async (sort, expected) => {
      const { items, nextCursor } = await listSessions(context.db, { sort, limit: 1 }, readContextAt(T0));
      expect([items[0].id, ...(await ids({ sort, cursor: nextCursor }))]).toEqual(expected);
    });
  });
});
