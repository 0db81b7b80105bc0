import { describe, expect, test } from 'vitest';
import { saveOwnPrices } from '@/lib/costs/prices/table';
import { repriceStep } from '@/lib/pipeline/reprice';
import { canonicalModel } from '@/lib/pricing/models';
import { onOneDatabase } from '../../../support/databases';
import { allSessions, importFiles, liveSource, T0 } from '../../../support/feed';
import {
  call,
  init,
  inSession,
  prompt,
  reply,
  result,
  row,
  savedTotal,
  toolResult,
  total,
} from '../../../support/messages';
import { recording } from '../../../support/recordings';

const sum = (sessions, field) => sessions.reduce((all, session) => all + session[field], 0);

const WAYS = {
  streams: ({ streams }) => streams,
  transcripts: ({ transcripts }) => transcripts,
  'streams, then transcripts': ({ streams, transcripts }) => [...streams, ...transcripts],
  'transcripts, then streams': ({ streams, transcripts }) => [...transcripts, ...streams],
};

const withoutTotals = (rows) => rows.filter(({ type }) => type !== 'cost-state');

test.each([
  ['anthropic/claude-sonnet-4.5', 'claude-sonnet-4-5'],
  ['openrouter/anthropic/claude-3.7-sonnet:thinking', 'claude-3-7-sonnet'],
  ['anthropic--claude-4.5-sonnet', 'claude-sonnet-4-5'],
  ['databricks-claude-opus-4-1', 'claude-opus-4-1'],
  ['Claude-Sonnet-3.7', 'claude-3-7-sonnet'],
  ['anthropic:claude-sonnet-4-5', 'claude-sonnet-4-5'],
  ['anthropic.claude-3-5-sonnet-20241022-v2:0:200k', 'claude-3-5-sonnet'],
  ['claude-sonnet-4-0', 'claude-sonnet-4'],
  ['claude-3-5-haiku-latest', 'claude-3-5-haiku'],
  ['claude-sonnet-4.9', 'claude-sonnet-4-9'],
  ['claude-sonnet-latest', 'claude-sonnet'],
  ['tuned-claude-sonnet-4-5', 'tuned-claude-sonnet-4-5'],
  ['GLM-4.6', 'GLM-4.6'],
])('the model %s is known as %s', (id, name) => {
  expect(canonicalModel(id)).toBe(name);
});

onOneDatabase((context) => {
  const imported = async (files) => {
    await importFiles(context.db, files);
    return allSessions(context.db);
  };

  describe.each(Object.entries(WAYS))('from %s', (way, filesOf) => {
    const killed = way === 'streams' ? [] : ['advisor-killed'];
    test.each(['relay-one-id', 'advisor', 'gateway-name', 'workflow', 'wakeup', ...killed])(
      '%s costs what was billed',
      async (name) => {
        const recorded = recording(`2.1.358/${name}`);
        const sessions = await imported(filesOf(recorded));
        expect(sum(sessions, 'costUsd')).toBeCloseTo(recorded.billed.costUsd, 7);
        expect(sum(sessions, 'listCostUsd')).toBeCloseTo(recorded.billed.costUsd, 7);
      },
    );

    test('a relay’s sessions each keep their own tool calls', async () => {
      const sessions = await imported(filesOf(recording('2.1.358/relay-one-id')));
      expect(sessions.map(({ toolCalls }) => toolCalls).sort()).toEqual([1, 2]);
    });

    test('a regional endpoint costs a tenth more at list prices', async () => {
      const [session] = await imported(filesOf(recording('2.1.358/regional')));
      expect(session.provider).toBe('bedrock');
      expect([session.costUsd, session.listCostUsd]).toEqual([0.076371, expect.closeTo(0.076371 * 1.1, 8)]);
    });

    test('an admin’s price replaces the CLI’s guess', async () => {
      expect(await imported(filesOf(recording('2.1.358/unknown-model')))).toMatchObject([
        { costUsd: 0.101828, unpriced: true },
      ]);
      await saveOwnPrices(context.db, { prices: [{ model: 'acme-large', rates: [1, 2, 0, 1, 1] }], aliases: [] });
      await repriceStep(context.db, T0);
      expect(await allSessions(context.db)).toMatchObject([
        { costUsd: 0.020187, listCostUsd: 0.020187, unpriced: false },
      ]);
    });
  });

  test.each(['relay-1', 'msg_01G4M5KLHFgTTq4VfDGSEsEF'])(
    'responses that all have the id %s count once each, and a fork’s copies not again',
    async (id) => {
      const { transcripts, billed } = recording('2.1.358/relay-one-id', (text) => text.replaceAll('relay-1', id));
      const [first, second] = transcripts.map(withoutTotals);
      const sessions = await imported([first, second, inSession('fork', first)]);
      expect([sum(sessions, 'costUsd'), sum(sessions, 'toolCalls')]).toEqual([expect.closeTo(billed.costUsd, 7), 3]);
    },
  );

  test('a relay’s stream and transcript that arrive row by row give the billed tokens', async () => {
    const { stream, transcripts, id } = recording('2.1.358/relay-one-id');
    const rows = withoutTotals(transcripts.find((one) => one[0].sessionId === id));
    const [run, file] = [liveSource(context.db), liveSource(context.db, { kind: 'file' })];
    for (const message of stream.slice(0, -1)) await run.write([message]);
    for (const one of rows) await file.write([one]);
    expect(await allSessions(context.db)).toMatchObject([{ costUsd: stream.at(-1).total_cost_usd, toolCalls: 2 }]);
  });

  test('a relay that also repeats its usage is told apart by turns', async () => {
    const turn = () => [row(prompt('Go')), row(reply({ id: 'relay-1', used: { input: 1000 }, stop: 'end_turn' }))];
    expect(await imported([[...turn(), ...turn()]])).toMatchObject([{ tokens: { input: 2000 } }]);
  });

  test('a session that was taken for a copy gets its cost once the other’s ids prove to be shared', async () => {
    const id = 'msg_01G4M5KLHFgTTq4VfDGSEsEF';
    const turn = (input) => [row(prompt('Go')), row(reply({ id, used: { input }, stop: 'end_turn' }))];
    const file = liveSource(context.db, { kind: 'file' });
    await file.write(turn(1000));
    await imported([inSession('s2', turn(30))]);
    await file.write(turn(2000));
    expect((await allSessions(context.db)).find((session) => session.id === 's2').costUsd).toBeGreaterThan(0);
  });

  test('a response that goes on after a tool has finished counts once', async () => {
    const block = { id: 'relay-1', used: { input: 1000, output: 0 } };
    const rows = [prompt('Go'), call('t1', 'Read', {}, block), toolResult('t1'), call('t2', 'Read', {}, block)];
    expect(await imported([rows.map((one) => row(one))])).toMatchObject([{ tokens: { input: 1000 } }]);
  });

  test('spend on Vertex is a bill, also once the next turn begins', async () => {
    const { stream } = recording('2.1.358/vertex');
    expect(await imported([[...stream, { ...stream[0], uuid: 'next-turn' }]])).toMatchObject([
      { provider: 'vertex', costUsd: 0.058, subscriptionUsd: 0 },
    ]);
  });

  test.each([
    ['eu.anthropic.claude-sonnet-4-5-20250929-v1:0', 3.3],
    ['projects/p/locations/us-east5/publishers/anthropic/models/claude-sonnet-4-5@20250929', 3.3],
    ['global.anthropic.claude-sonnet-4-5-20250929-v1:0', 3],
    ['claude-sonnet-4-5@20250929', 3],
    ['us.anthropic.claude-sonnet-4-20250514-v1:0', 3],
  ])('a killed run on %s costs $%d for a million input tokens', async (model, costUsd) => {
    const answer = reply({ model: canonicalModel(model), used: { input: 1e6, output: 0 } });
    expect(await imported([[init({ model }), answer]])).toMatchObject([{ costUsd }]);
  });

  test('an open interactive session is an estimate until the CLI saves its total', async () => {
    const file = liveSource(context.db, { kind: 'file' });
    const turn = () => [row(prompt('Hi')), row(reply({ stop: 'end_turn' }))];
    const isEstimated = async () => (await allSessions(context.db))[0].estimated;
    await file.write(turn());
    expect(await isEstimated()).toBe(true);
    await file.write([savedTotal({ 'claude-opus-5-6': total({ costUSD: 0.1 }) })]);
    expect(await isEstimated()).toBe(false);
    await file.write(turn());
    expect(await isEstimated()).toBe(true);
  });

  test('the desktop app’s audit log is dated by its own timestamps', async () => {
    const _audit_timestamp = '2026-04-25T12:00:00.000Z';
    expect(await imported([[init({ _audit_timestamp }), result({ _audit_timestamp })]])).toMatchObject([
      { startedAt: _audit_timestamp },
    ]);
  });
});
