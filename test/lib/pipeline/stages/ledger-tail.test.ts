import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spend, spendRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { chunksOf } from '@/lib/base/collections';
import { LONG_SESSION_EVENTS } from '@/lib/pipeline/stages/ledger-tail';
import { emptyTables, onOneDatabase } from '../../../support/databases';
import { allSessions, deliver, fileOf, MINUTE, T0 } from '../../../support/feed';
import { call, init, reply, result, row, toolResult, total } from '../../../support/messages';

const step = fc.record({
  kind: fc.constantFrom('reply', 'reply', 'call', 'again', 'subagent', 'unpriced', 'result'),
  minutes: fc.integer({ min: 0, max: 9 }),
  tokens: fc.integer({ min: 1, max: 300_000 }),
});

function messagesOf(steps) {
  let [at, id] = [T0 - 600 * MINUTE, 'first'];
  return steps.flatMap(({ kind, minutes, tokens }, index) => {
    at += minutes * MINUTE;
    if (kind !== 'again') id = `m${index}`;
    const used = {
      input: 7,
      output: tokens % 997,
      read: tokens,
      write: tokens % 5003,
      inference_geo: tokens % 2 ? 'us' : undefined,
    };
    const messages = {
      call: [call(id, 'Bash', {}, { id, used }), toolResult(id, 'No', { isError: tokens % 2 === 0 })],
      subagent: [reply({ id, used, model: 'claude-haiku-4-5', parent_tool_use_id: 'task' })],
      unpriced: [reply({ id, used, model: 'unheard-of' })],
      result: [
        result({ model_usage_since_last_result: { 'claude-opus-5-6': total({ output: tokens, costUSD: 1.25 }) } }),
      ],
    };
    return (messages[kind] ?? [reply({ id, used })]).map((message) => ({
      ...message,
      timestamp: new Date(at).toISOString(),
    }));
  });
}

onOneDatabase((context) => {
  const recordedSpend = async () => {
    const sorted = async (table) => (await context.db.select().from(table)).map((one) => JSON.stringify(one)).sort();
    return [await allSessions(context.db), await sorted(spend), await sorted(spendRollups)];
  };

  test.each([
    ['stream', (messages) => messages],
    ['transcript', (messages) => messages.filter(({ message }) => message).map((message) => row(message))],
  ])(
    'a long %s that grows an event at a time costs exactly the same as if it had come whole',
    async (_what, asWritten) => {
      const filler = messagesOf(Array(LONG_SESSION_EVENTS).fill({ kind: 'reply', minutes: 0, tokens: 100 })).map(
        (message, index) => ({
          ...message,
          message: { ...message.message, id: `filler${index}` },
        }),
      );
      const property = fc.asyncProperty(fc.array(step, { minLength: 16, maxLength: 20 }), async (steps) => {
        const { source, events } = fileOf(
          asWritten([init({ timestamp: filler[0].timestamp }), ...filler, ...messagesOf(steps)]),
        );
        await emptyTables(context.db);
        await deliver(context.db, [{ source, events }]);
        const whole = await recordedSpend();
        await emptyTables(context.db);
        await deliver(context.db, [{ source, events: events.slice(0, LONG_SESSION_EVENTS) }]);
        for (const event of events.slice(LONG_SESSION_EVENTS)) await deliver(context.db, [{ source, events: [event] }]);
        expect(await recordedSpend()).toEqual(whole);
      });
      await fc.assert(property, { seed: 8, numRuns: 3, endOnFailure: true });
    },
  );

  test('turns that are settled one at a time cost exactly the same as if they had come whole', async () => {
    let minutes = 0;
    const stamp = () => ({ timestamp: new Date(T0 - (900 - minutes++) * MINUTE).toISOString() });
    const soFar = { input: 0, output: 0, costUSD: 0 };
    function turn(replies, output) {
      const own = { input: 1001 * replies, output, costUSD: 0.77 };
      for (const field of Object.keys(own)) soFar[field] += own[field];
      return [
        ...Array.from({ length: replies }, () => reply({ ...stamp(), used: { input: 1001, output: 3 } })),
        result({
          ...stamp(),
          modelUsage: { 'claude-opus-5-6': total(soFar) },
          model_usage_since_last_result: { 'claude-opus-5-6': total(own) },
        }),
      ];
    }
    const [first, covered] = [
      [init(stamp()), ...turn(LONG_SESSION_EVENTS, 9000)],
      [...turn(20, 700), ...turn(1, 50), ...turn(2, 6)],
    ];
    // This result reports less than its messages show, which the next turn's surplus then makes up for.
    const { source, events } = fileOf([...first, ...covered, ...turn(4, 2), ...turn(2, 900)]);
    const settlesByTurn = async () => (await context.db.select().from(sessions))[0].settlesByTurn;
    for (const [length, isByTurn] of [
      [first.length + covered.length, true],
      [events.length, false],
    ]) {
      await emptyTables(context.db);
      await deliver(context.db, [{ source, events: events.slice(0, length) }]);
      const whole = await recordedSpend();
      await emptyTables(context.db);
      await deliver(context.db, [{ source, events: events.slice(0, first.length) }]);
      for (const some of chunksOf(events.slice(first.length, length), 4))
        await deliver(context.db, [{ source, events: some }]);
      expect([await recordedSpend(), await settlesByTurn()]).toEqual([whole, isByTurn]);
    }
  });
});
