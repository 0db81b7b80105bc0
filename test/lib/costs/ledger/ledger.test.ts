import { describe, expect, test } from 'vitest';
import { pricesDisagree } from '@/lib/costs/describe';
import { costReport } from '@/lib/views/costs/report';
import { loadSession } from '@/lib/views/sessions/detail';
import { emptyTables, onBothDatabases, onOneDatabase } from '../../../support/databases';
import { importFiles, readContextAt, T0 } from '../../../support/feed';
import { init, reply, result, total, usage } from '../../../support/messages';
import { halves, recording } from '../../../support/recordings';

const WITH_TRANSCRIPTS = [
  '2.1.358/tools',
  '2.1.358/subagent',
  '2.1.358/multiturn',
  '2.1.358/resume',
  '2.1.358/compact-auto',
  '2.1.358/web-search',
  '2.1.293/resume',
  '2.1.197/multiturn',
  '2.1.197/resume',
];
const STREAMS_ONLY = [
  '2.1.358/partial',
  '2.1.358/subagent-background',
  '2.1.358/cache-1h',
  '2.1.358/fast-mode',
  '2.0.77/subagent',
];

/** As releases 2.1.277 to 2.1.308 wrote it: totals are inherited, and nothing says what is new. */
const withoutSince = (messages) =>
  messages.map(({ model_usage_since_last_result: _since, ...message }) =>
    message.subtype === 'init' ? { ...message, claude_code_version: '2.1.293' } : message,
  );

async function expectBilled(db, files, { costUsd, tokens }) {
  await importFiles(db, files);
  const { total } = await costReport(db, { groupBy: 'project', timeZone: 'UTC' });
  expect(total.tokens).toEqual(tokens);
  expect(total.costUsd).toBeCloseTo(costUsd, 8);
  expect(total.listCostUsd).toBeCloseTo(costUsd, 8);
}

onOneDatabase((context) => {
  describe.each([...WITH_TRANSCRIPTS, ...STREAMS_ONLY])('%s costs what was billed', (name) => {
    const { streams, billed } = recording(name);
    test('from its streams', () => expectBilled(context.db, streams, billed));
    test('from its streams appended to one log', () => expectBilled(context.db, [streams.flat()], billed));
  });

  test.each(WITH_TRANSCRIPTS)('%s costs what was billed from its transcripts', (name) => {
    const { transcripts, billed } = recording(name);
    return expectBilled(context.db, transcripts, billed);
  });

  test.each(['2.1.358/multiturn', '2.1.358/subagent', '2.1.358/subagent-background', '2.1.358/compact-auto'])(
    '%s costs the same where results do not say what is new',
    (name) => {
      const { streams, billed } = recording(name);
      return expectBilled(context.db, streams.map(withoutSince), billed);
    },
  );

  test.each([
    ['2.1.358/subagent-background', (stream) => stream],
    ['2.1.358/subagent-background', withoutSince],
    ['2.1.197/multiturn', (stream) => stream],
  ])('%s costs the same wherever a rotation cuts its log', async (name, change) => {
    const { stream, billed } = recording(name);
    for (let at = 1; at < stream.length; at++) {
      await emptyTables(context.db);
      const messages = change(stream).map((message, index) => ({
        ...message,
        timestamp: new Date(T0 + index).toISOString(),
      }));
      await expectBilled(context.db, [messages.slice(at), messages.slice(0, at)], billed);
    }
  });
});

onBothDatabases((context) => {
  const report = (query) => costReport(context.db, { groupBy: 'project', timeZone: 'UTC', ...query });
  const session = (id = 's1') => loadSession(context.db, id, readContextAt(T0));

  test.each(WITH_TRANSCRIPTS)('%s costs what was billed from its streams and transcripts, sent twice', (name) => {
    const { streams, transcripts, billed } = recording(name);
    return expectBilled(context.db, [...transcripts, ...streams.toReversed(), ...streams, ...transcripts], billed);
  });

  test('a resumed run seen by itself pays for its own turn, not for the total that it inherited', async () => {
    const { streams, id } = recording('2.1.293/resume');
    await importFiles(context.db, [streams[2]]);
    expect(await session(id)).toMatchObject({
      costUsd: 0.0091434,
      tokens: { input: 7, output: 55, cacheRead: 21_852, cacheWrite: 729 },
    });
  });

  test.each(['as they come', 'in reverse'])(
    'a fork known only from transcripts, read %s, pays for nothing that it copied',
    async (order) => {
      const { transcripts, sessionIds } = recording('2.1.358/resume');
      await importFiles(context.db, order === 'in reverse' ? transcripts.toReversed() : transcripts);
      expect(await session(sessionIds[0])).toMatchObject({ costUsd: 0.1435378, toolCalls: 1 });
      expect(await session(sessionIds[1])).toMatchObject({
        costUsd: 0.0087262,
        toolCalls: 0,
        copiedFrom: sessionIds[0],
      });
    },
  );

  test('the messages of a killed run come on top of later results, as an estimate that its transcript makes exact', async () => {
    const { streams, transcripts, billed, id } = recording('2.1.358/resume-after-kill');
    await importFiles(context.db, streams);
    expect(await session(id)).toMatchObject({ estimated: true, tokens: { ...billed.tokens, output: 90 } });
    await expectBilled(context.db, transcripts, billed);
  });

  test('a model with no price is marked, and keeps what the CLI reported', async () => {
    const model = 'glm-5.1';
    await importFiles(context.db, [
      [init({ model }), reply({ model }), result({ modelUsage: { [model]: total({ costUSD: 0.5 }) } })],
    ]);
    expect(await session()).toMatchObject({ costUsd: 0.5, listCostUsd: 0, unpriced: true, unpricedUsd: 0.5 });
    expect(pricesDisagree(await session())).toBe(false);
  });

  test('where the CLI misprices, both figures are kept and said to disagree', async () => {
    const used = { input: 1_000_000, output: 0 };
    await importFiles(context.db, [
      [init(), reply({ used }), result({ modelUsage: { 'claude-opus-5-6': total({ ...used, costUSD: 15 }) } })],
    ]);
    expect(await session()).toMatchObject({ costUsd: 15, listCostUsd: 4 });
    expect(pricesDisagree(await session())).toBe(true);
  });

  test('a total under a gateway’s alias settles the messages of the model that answered', async () => {
    const used = { input: 1000, output: 100 };
    await importFiles(context.db, [
      [
        init({ model: 'team-default' }),
        reply({ used }),
        result({ modelUsage: { 'team-default': total({ ...used, costUSD: 0.006 }) } }),
      ],
    ]);
    expect(await session()).toMatchObject({ costUsd: 0.006, tokens: used, models: [{ model: 'claude-opus-5-6' }] });
  });

  test('results with no itemised total are charged by the rise in dollars', async () => {
    const turn = (dollars) => [init(), reply(), result({ total_cost_usd: dollars, usage: usage({ output: 50 }) })];
    await importFiles(context.db, [[...turn(0.25), ...turn(0.75)]]);
    expect(await session()).toMatchObject({ costUsd: 0.75, tokens: { input: 20, output: 100 } });
  });

  test('spend falls on the day on which it happened in the viewer’s zone, and a result’s excess at the result', async () => {
    const [before, after] = ['2026-03-01T18:29:00Z', '2026-03-01T18:31:00Z'];
    const modelUsage = { 'claude-opus-5-6': total({ input: 1_000_000, output: 1_000_000, costUSD: 24 }) };
    await importFiles(context.db, [
      [
        init(),
        reply({ used: { input: 1_000_000, output: 0 }, timestamp: before }),
        result({ modelUsage, written_at: after }),
      ],
    ]);
    const days = async (timeZone) =>
      (await report({ groupBy: 'day', timeZone })).groups.map(({ key, costUsd }) => [key, costUsd]);
    expect(await days('Asia/Kolkata')).toEqual([
      ['2026-03-01', 4],
      ['2026-03-02', 20],
    ]);
    expect(await days('UTC')).toEqual([['2026-03-01', 24]]);
  });

  test('importing again under another project moves the spend there', async () => {
    const { streams, billed } = recording('2.1.358/tools');
    await importFiles(context.db, streams);
    await importFiles(context.db, streams, { project: 'shop' });
    expect((await report()).groups).toMatchObject([{ key: 'shop', costUsd: billed.costUsd }]);
  });

  test.each(['2.1.358/web-search', '2.1.358/compact-auto'])(
    'a resumed run like %s pays for its hidden requests where the total before it is known',
    async (name) => {
      const first = recording('2.1.358/retries');
      const second = recording(name, (text) => text.replaceAll(recording(name).id, first.id));
      const [before, after] = [first, second].map(({ stream }) => stream.at(-1).modelUsage['claude-opus-5-6']);
      for (const field of Object.keys(before).filter((key) => /Tokens$|USD$/.test(key))) after[field] += before[field];
      await importFiles(context.db, [first.stream, second.stream].map(withoutSince));
      expect((await session(first.id)).costUsd).toBeCloseTo(first.billed.costUsd + second.billed.costUsd, 8);
    },
  );

  test.each(['streams', 'transcripts'])('totals under Bedrock profiles settle the messages in the %s', (kind) => {
    const asProfiles = (text) =>
      text
        .replace(/"claude-(\w+)[\d-]+":\{/g, '"arn:aws:bedrock:profile/$1":{')
        .replace(/"canonicalModel":"[^"]+",/g, '');
    const scenario = recording('2.1.358/subagent', asProfiles);
    return expectBilled(context.db, scenario[kind], scenario.billed);
  });

  test('a run killed after a long command stays an estimate when its resume is appended to the log', async () => {
    const { stream, id } = recording('2.1.358/long-bash');
    await importFiles(context.db, [[...halves(stream)[0], init({ session_id: id }), result({ session_id: id })]]);
    expect(await session(id)).toMatchObject({ estimated: true, runs: [{ turns: 0 }, { turns: 1 }] });
  });
});
