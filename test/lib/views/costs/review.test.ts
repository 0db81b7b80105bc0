import { beforeEach, describe, expect, test } from 'vitest';
import { sum } from '@/lib/base/collections';
import { everyPage } from '@/lib/query/paging';
import { costReport } from '@/lib/views/costs/report';
import { costReview } from '@/lib/views/costs/review';
import { loadEndedRuns } from '@/lib/views/costs/runs';
import { scopeSchema } from '@/lib/views/costs/scope';
import { listSessionCosts, totalOfSessionCosts } from '@/lib/views/costs/session-costs';
import { loadSteps } from '@/lib/views/costs/steps';
import { loadSession } from '@/lib/views/sessions/detail';
import { onOneDatabase } from '../../../support/databases';
import { DAY, HOUR, importFiles, MINUTE, readContextAt, T0 } from '../../../support/feed';
import { call, init, prompt, reply, result, row, system, toolResult, total } from '../../../support/messages';
import { recording } from '../../../support/recordings';
import { hostNamed, Timeline } from '../../../support/timeline';

// For a million tokens claude-opus-5-6 takes $4 for input, $20 for output, $0.20 to read and $5 to write.
const step = (read, write, fields) => reply({ used: { input: 0, output: 0, read, write }, ...fields });
const spending = (dollars, fields) => reply({ used: { input: dollars * 250_000, output: 0 }, ...fields });

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  const session = (id = 's1') => loadSession(context.db, id, readContextAt(T0));
  const report = (groupBy, query) =>
    costReport(context.db, { ...scopeSchema.parse(query ?? {}), groupBy, thenBy: query?.thenBy });
  const review = async (scope = { timeZone: 'UTC' }) => ({
    ...(await costReview(context.db, scope)),
    runs: await loadEndedRuns(context.db, scope),
  });
  const dollarsBy = async (...args) =>
    Object.fromEntries((await report(...args)).groups.map(({ key, costUsd }) => [key, costUsd]));

  describe('where the money went', () => {
    test('dollars by kind add up to the list cost, and the cache saves what input would have cost', async () => {
      await timeline.finishedRun([
        init(),
        reply({
          used: { input: 1e6, output: 1e6, read: 1e7, write: 1e6, server_tool_use: { web_search_requests: 2 } },
        }),
      ]);
      expect(await session()).toMatchObject({
        listCostUsd: 31.02,
        listUsdByKind: { input: 4, output: 20, cacheRead: 2, cacheWrite: 5, webSearches: 0.02 },
        cacheSavedUsd: 44 - 7,
      });
    });

    test('a trivial request in a resumed session pays for 95k of history, twice over where the cache had expired', async () => {
      await timeline.finishedRun([init(), step(0, 20_000), step(20_000, 95_000), result()]);
      expect((await session()).carriedUsd).toBe(0);
      timeline.now += HOUR;
      await timeline.finishedRun([init(), step(0, 115_000), step(115_000, 0), result()], { id: 's1' });
      expect(await session()).toMatchObject({ carriedUsd: 0.475 + 0.019, cacheExpiredUsd: 0.552, cacheBrokenUsd: 0 });
      expect((await costReview(context.db, { timeZone: 'UTC' })).contexts).toEqual([
        { project: 'api', freshTokens: 20_000, resumedTokens: 115_000 },
      ]);
    });

    test.each([
      [
        'what is new',
        {
          model_usage_since_last_result: {
            'claude-opus-5-6': total({ input: 0, output: 0, read: 115_000, write: 115_000 }),
          },
        },
      ],
      ['only its total', {}],
    ])('a resume that is first seen in a pipe carries history once a result with %s shows it', async (_, fields) => {
      const run = await timeline.run([init(), step(0, 115_000), step(115_000, 0)], { kind: 'pipe' });
      expect((await session()).carriedUsd).toBe(0);
      const modelUsage = { 'claude-opus-5-6': total({ input: 0, output: 0, read: 900_000, write: 230_000 }) };
      await run.end([result({ modelUsage, ...fields })]);
      expect((await session()).carriedUsd).toBe(0.475 + 0.019);
      expect((await costReview(context.db, { timeZone: 'UTC' })).contexts).toEqual([
        { project: 'api', freshTokens: null, resumedTokens: 115_000 },
      ]);
    });

    // In capitals, the stream's two answers. The transcript has the prompt, and the first answer under another key.
    test.each(['paAB', 'pAaB', 'pABa', 'ApaB', 'ApBa', 'ABpa'])(
      'a turn that a transcript repeats begins no second one, in the order %s',
      async (order) => {
        const answer = () => step(0, 21_000, { id: 'msg_1' });
        const messages = { A: answer(), B: step(21_000, 500), p: row(prompt('Go')), a: row(answer()) };
        const run = await timeline.run([init()]);
        for (const letter of order) {
          timeline.now += 1;
          await run.write([messages[letter]]);
        }
        expect((await costReview(context.db, { timeZone: 'UTC' })).contexts).toEqual([
          { project: 'api', freshTokens: 21_000, resumedTokens: null },
        ]);
        expect(await session()).toMatchObject({ carriedUsd: 0, cacheBrokenUsd: 0 });
      },
    );

    test('a resume changes nothing in the month of the run before it', async () => {
      const december = { timeZone: 'UTC', to: T0 + DAY };
      await timeline.finishedRun([init({ apiKeySource: 'ANTHROPIC_API_KEY' }), spending(40), result()]);
      const closed = [await review(december), await report('project', { to: '2026-12-26' })];
      timeline.now += 30 * DAY;
      await timeline.finishedRun([init({ apiKeySource: 'none' }), spending(1), result({ is_error: true })], {
        id: 's1',
      });
      expect(await review(december)).toMatchObject({ waste: closed[0].waste, runs: closed[0].runs });
      expect(await report('project', { to: '2026-12-26' })).toEqual(closed[1]);
      expect(await review()).toMatchObject({
        waste: { failed: { costUsd: 1, subscriptionUsd: 1 } },
        runs: { ended: 2, succeeded: 1, costUsd: 41, subscriptionUsd: 1 },
      });
    });

    test('two runs in one appended log each keep their own outcome and spend', async () => {
      const run = (dollars, is_error) => [init(), spending(dollars), result({ is_error, result_index: 0 })];
      await importFiles(context.db, [[...run(2, true), ...run(1, false)]]);
      expect(await review()).toMatchObject({
        waste: { failed: { costUsd: 2 } },
        runs: { ended: 2, succeeded: 1, costUsd: 3 },
      });
    });

    test('a transcript’s prompts begin its turns, and a compaction ends what is carried without counting as a break', async () => {
      const rows = [
        prompt('One'),
        step(0, 20_000),
        step(20_000, 50_000),
        prompt('Two'),
        step(70_000, 0),
        system('compact_boundary'),
        step(0, 25_000),
      ];
      await importFiles(context.db, [rows.map((message) => row(message))]);
      expect(await session()).toMatchObject({ carriedUsd: 0.01, cacheExpiredUsd: 0, cacheBrokenUsd: 0 });
      const steps = await loadSteps(context.db, 's1');
      expect(steps.items.map(({ contextTokens, compacted }) => [contextTokens, compacted])).toEqual([
        [20_000, false],
        [70_000, false],
        [70_000, false],
        [25_000, true],
      ]);
      expect(steps.promptTokens).toBe(185_000);
    });

    test('a cache that is written again with no pause broke, and an hour’s cache outlives a pause of ten minutes', async () => {
      const forAnHour = { input: 0, output: 0, write: 100_000, cache_creation: { ephemeral_1h_input_tokens: 100_000 } };
      const run = await timeline.run([init(), reply({ used: forAnHour })]);
      timeline.now += 10 * MINUTE;
      await run.write([step(0, 100_000)]);
      expect(await session()).toMatchObject({ cacheBrokenUsd: 0.48, cacheExpiredUsd: 0 });
    });

    test('a turn that the CLI begins for a background task carries nothing, and its subagent has its share', async () => {
      const { streams, transcripts, id } = recording('2.1.358/subagent-background');
      await importFiles(context.db, [...streams, ...transcripts]);
      const { carriedUsd, subagentUsd, models, listCostUsd } = await session(id);
      expect([carriedUsd, subagentUsd]).toEqual([0, models.find(({ model }) => model.includes('haiku')).listCostUsd]);
      const { items, unplacedUsd } = await loadSteps(context.db, id);
      expect(sum(items.map((one) => one.listCostUsd)) + unplacedUsd).toBeCloseTo(listCostUsd, 9);
    });

    test('a subagent that alone used a model has that model’s settled cost, once a result has reported it', async () => {
      const { stream, id } = recording('2.1.358/subagent');
      await importFiles(context.db, [stream.slice(0, -1)]);
      expect((await loadSteps(context.db, id)).subagents).toMatchObject([{ estimated: true }]);
      await importFiles(context.db, [stream]);
      expect((await loadSteps(context.db, id)).subagents).toMatchObject([
        { listCostUsd: expect.closeTo(0.001809615, 8), estimated: false },
      ]);
    });

    test('a subagent that shares its model has only an estimate', async () => {
      const { stream, id } = recording('2.1.358/subagent');
      const isRead = ({ message }) => message?.content[0].name === 'Read';
      await importFiles(context.db, [
        stream.map((one) => (isRead(one) ? { ...one, parent_tool_use_id: 'other' } : one)),
      ]);
      expect((await loadSteps(context.db, id)).subagents).toMatchObject([{ estimated: true }, { estimated: true }]);
    });

    test('failed, lost and looped runs count once each, and the cost of a success includes what the failures spent', async () => {
      const loop = () =>
        [1, 2, 3, 4, 5].flatMap((n) => [
          call(`t${n}`, 'Bash', {}, { used: { input: 0, output: 0 } }),
          toolResult(`t${n}`, '', { isError: true }),
        ]);
      await timeline.finishedRun([init(), spending(1), ...loop(), result({ is_error: true })]);
      await timeline.finishedRun([init(), spending(2)]);
      await timeline.finishedRun([init(), spending(4), ...loop(), result()]);
      await timeline.finishedRun([init(), spending(8), result()]);
      await timeline.finishedRun(
        [spending(16), reply({ model: '<synthetic>', error: 'overloaded' })].map((message) => row(message)),
        { kind: 'file' },
      );
      expect(await review()).toMatchObject({
        waste: { failed: { costUsd: 1, sessions: 1 }, lost: { costUsd: 2, estimated: true }, looped: { costUsd: 4 } },
        runs: { ended: 4, succeeded: 2, costUsd: 15 },
      });
    });

    test.each([
      ['none', 'claude-opus-5-6', 4],
      ['none', 'global.anthropic.claude-opus-5-6-v1:0', 0],
      ['ANTHROPIC_API_KEY', 'claude-opus-5-6', 0],
    ])('with the key source %s, %s has $%d on a subscription', async (apiKeySource, model, subscriptionUsd) => {
      await timeline.finishedRun([init({ apiKeySource, model }), spending(4)]);
      expect((await report('project')).total).toMatchObject({ costUsd: 4, subscriptionUsd });
    });
  });

  describe('groups', () => {
    beforeEach(async () => {
      await timeline.finishedRun([init({ gitBranch: 'main' }), spending(1)], { user: 'ci', labels: { team: 'a=b' } });
      const long = await timeline.run([init(), spending(2)], { host: hostNamed('other'), project: 'web' });
      timeline.now += 7 * HOUR;
      await long.end([spending(4), spending(4, { model: 'claude-haiku-4-5' })]);
    });

    test.each([
      ['host', { 'build-01': 1, other: 7 }],
      ['user', { ci: 1, '(none)': 7 }],
      ['branch', { main: 1, '(none)': 7 }],
      ['label:team', { 'a=b': 1, '(none)': 7 }],
      ['model', { 'claude-opus-5-6': 7, 'claude-haiku-4-5': 1 }],
    ])('by %s, each is also a filter, whose sessions add up to it', async (by, expected) => {
      expect(await dollarsBy(by)).toEqual(expected);
      for (const [key, dollars] of Object.entries(expected)) {
        const filter = by === 'label:team' ? { label: `team=${key}` } : { [by]: key };
        const query = { ...scopeSchema.parse(filter), measure: 'all', basis: 'reported' };
        const behind = [];
        for await (const page of everyPage(({ cursor }) =>
          listSessionCosts(context.db, { ...query, cursor, limit: 1 }, readContextAt(T0)),
        ))
          behind.push(...page.map(({ costUsd }) => costUsd));
        expect([
          (await report('day', filter)).total.costUsd,
          sum(behind),
          (await totalOfSessionCosts(context.db, query)).costUsd,
        ]).toEqual([dollars, dollars, dollars]);
      }
    });

    test('hours, days, months and plain dates are those of the time zone', async () => {
      const timeZone = 'Asia/Kolkata';
      expect(await dollarsBy('hour', { timeZone })).toEqual({
        '2026-12-25T11:30:00.000Z': 3,
        '2026-12-25T18:30:00.000Z': 5,
      });
      expect(await dollarsBy('day', { timeZone })).toEqual({ '2026-12-25': 3, '2026-12-26': 5 });
      expect(await dollarsBy('month', { timeZone, from: '2026-12-26' })).toEqual({ '2026-12': 5 });
    });
  });
});
