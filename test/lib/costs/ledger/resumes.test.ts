import { beforeEach, describe, expect, test } from 'vitest';
import { costReport } from '@/lib/views/costs/report';
import { costReview } from '@/lib/views/costs/review';
import { loadSession } from '@/lib/views/sessions/detail';
import { onOneDatabase } from '../../../support/databases';
import { DAY, HOUR, importFiles, MINUTE, readContextAt } from '../../../support/feed';
import { call, init, prompt, reply, result, row, savedTotal, total } from '../../../support/messages';
import { Timeline } from '../../../support/timeline';

// A dollar buys 250,000 input tokens of claude-opus-5-6.
const worth = (dollars) => ({ input: dollars * 250_000, output: 0 });
const spending = (dollars, fields) => reply({ used: worth(dollars), ...fields });
const totalOf = (dollars, costUSD = dollars) => ({ 'claude-opus-5-6': total({ ...worth(dollars), costUSD }) });
const interactiveTurn = (dollars, saved) => [row(prompt('Go')), row(spending(dollars)), savedTotal(totalOf(saved))];

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  const session = () => loadSession(context.db, 's1', readContextAt(timeline.now));
  const days = async () =>
    (await costReport(context.db, { timeZone: 'UTC', groupBy: 'day' })).groups.map(({ costUsd }) => costUsd);
  const failedUsd = async () => (await costReview(context.db, { timeZone: 'UTC' })).waste.failed.costUsd;
  const run = (messages, fields) => timeline.finishedRun(messages, { id: 's1', ...fields });
  const transcript = (rows) => timeline.run(rows, { id: 's1', kind: 'file' });

  test('a resume at other prices moves no reported dollar out of the day before', async () => {
    for (const reported of [9, 3]) {
      await run([
        init({ claude_code_version: '2.1.197' }),
        spending(3),
        result({ result_index: 0, modelUsage: totalOf(3, reported) }),
      ]);
      timeline.now += DAY;
    }
    expect(await days()).toEqual([9, 3]);
  });

  describe('a total that was saved before any stream', () => {
    test('still counts while a resume runs, after one that did nothing, and after its result', async () => {
      await importFiles(context.db, [interactiveTurn(3, 3.5)]);
      timeline.now += DAY;
      await run([init(), result({ is_error: true, modelUsage: totalOf(3.5), model_usage_since_last_result: {} })]);
      timeline.now += HOUR;
      const resume = await timeline.run([init(), spending(1)], { id: 's1' });
      expect(await days()).toEqual([3.5, 1]);
      await resume.end([
        result({ result_index: 0, modelUsage: totalOf(4.5), model_usage_since_last_result: totalOf(1) }),
      ]);
      expect(await days()).toEqual([3.5, 1]);
    });

    test('does not count again where a result inherits it unnoticed', async () => {
      await importFiles(context.db, [[...interactiveTurn(5, 5), ...interactiveTurn(3, 3)]]);
      timeline.now += DAY;
      const [model, used] = ['claude-haiku-4-5', { input: 1e6, output: 0 }];
      const modelUsage = { ...totalOf(3), [model]: total({ ...used, costUSD: 1 }) };
      await run([init({ model }), reply({ model, used }), result({ modelUsage })]);
      expect((await session()).costUsd).toBe(9);
    });

    test('does not count again where its run printed only a result, however late that comes', async () => {
      await importFiles(context.db, [interactiveTurn(2, 2)]);
      timeline.now += HOUR;
      await run([init(), spending(1), result({ model_usage_since_last_result: totalOf(1), modelUsage: totalOf(3) })]);
      timeline.now += HOUR;
      await run([result({ modelUsage: totalOf(2) })], { kind: 'pipe' });
      expect((await session()).costUsd).toBe(3);
    });
  });

  test('a failed run that printed only its result is charged the messages of its transcript', async () => {
    await transcript([prompt('Go'), spending(2)].map((message) => row(message, 'sdk-cli')));
    timeline.now += 1000;
    await run([result({ is_error: true, modelUsage: totalOf(2) })], { kind: 'pipe' });
    expect([await days(), await failedUsd()]).toEqual([[2], 2]);
  });

  describe('a person who goes on with a session', () => {
    const goOn = (dollars) => transcript([row(prompt('Try again')), row(spending(dollars, { stop: 'end_turn' }))]);

    test('wastes nothing, and the run before stays failed whatever follows', async () => {
      await run([init(), spending(2), result({ is_error: true })]);
      timeline.now += HOUR;
      await goOn(3);
      expect(await session()).toMatchObject({ status: 'idle', costUsd: 5, runs: [{ outcome: 'failed' }] });
      expect(await failedUsd()).toBe(2);
      timeline.now += HOUR;
      await run([init(), spending(1), result()]);
      expect([(await session()).status, await failedUsd()]).toEqual(['succeeded', 2]);
    });

    test('hides no runaway job that follows in the transcript', async () => {
      await run([init(), spending(2), result({ is_error: true })]);
      await timeline.at(2 * HOUR);
      const file = await goOn(1);
      await file.write(
        [prompt('Nightly'), call('c', 'Bash', {}, { used: worth(500) })].map((one) => row(one, 'sdk-cli')),
      );
      expect(await timeline.kindsAt(2 * HOUR + MINUTE)).toContain('runaway');
      expect(await failedUsd()).toBe(2);
    });

    test('leaves a process that hangs stuck, and still to be stopped', async () => {
      await timeline.run([init(), call('c', 'Read')], { controlHash: 'a'.repeat(64) });
      await timeline.at(40 * MINUTE);
      await goOn(1);
      expect(await timeline.kindsAt(70 * MINUTE)).toContain('stuck');
      expect(await session()).toMatchObject({ status: 'stuck', commands: ['stop'] });
    });

    test('does not make the next run raise an old denial again', async () => {
      await run([init(), spending(1), result({ permission_denials: [{ tool_name: 'Bash', tool_use_id: 'c' }] })]);
      expect(await timeline.kindsAt(MINUTE)).toEqual(['denied']);
      await timeline.at(2 * DAY);
      await goOn(1);
      await timeline.at(3 * DAY);
      await timeline.run([init(), spending(1)], { id: 's1' });
      expect(await timeline.kindsAt(3 * DAY + MINUTE)).toEqual([]);
    });
  });
});
