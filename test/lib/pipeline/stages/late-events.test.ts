import { expect, test } from 'vitest';
import { pendingEvents } from '@/db/schema/events';
import { sessionCheckpoints } from '@/db/schema/sessions';
import { chunksOf } from '@/lib/base/collections';
import { CHECKPOINT_EVERY } from '@/lib/events/extend';
import { ingest } from '@/lib/pipeline/ingest/ingest';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { refoldStep } from '@/lib/pipeline/rederive';
import { discardSetAside } from '@/lib/pipeline/set-aside/store';
import { FOLDED_AT_ONCE, REFOLD_AFTER_MS } from '@/lib/pipeline/stages/deferral';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { loadSession } from '@/lib/views/sessions/detail';
import { emptyTables, onOneDatabase } from '../../../support/databases';
import { DAY, deliver, eventsOf, HOST, readContextAt, SECOND, serverTimeAt, sourceOf, T0 } from '../../../support/feed';
import { call, init, prompt, reply, result, row, toolResult, total } from '../../../support/messages';
import { refuseEvents } from '../../../support/poison';
import { sessionData } from '../../../support/session-data';

const stamp = (index) => ({ timestamp: new Date(T0 - DAY + index * 10 * SECOND).toISOString() });

function longRun(length) {
  const steps = Array.from({ length: length / 2 }, (_, index) => [
    call(`t${index}`, 'Bash', { command: `make ${index}` }, { ...stamp(2 * index + 1), used: { input: 100 + index } }),
    toolResult(`t${index}`, `done ${index}`, { ...stamp(2 * index + 2), isError: index % 97 === 0 }),
  ]);
  return [init(stamp(0)), ...steps.flat()];
}

const subagentAt = (index) =>
  [prompt('Look around'), call('sub', 'Read'), toolResult('sub', 'nothing', { isError: true }), reply()].map(
    (message, step) => row({ ...message, ...stamp(index + step + 0.5), isSidechain: true, agentId: 'a1' }),
  );

onOneDatabase((context) => {
  const partOf = (messages, fields) => ({ source: sourceOf(fields), events: eventsOf(messages) });
  const pending = () => context.db.$count(pendingEvents);
  const session = () => loadSession(context.db, 's1', readContextAt());

  /** Checks that the stored session is the same as if all of the parts had come at once. */
  async function expectSameAsTogether(parts) {
    const stored = await sessionData(context.db, 's1', 'nothing');
    await emptyTables(context.db);
    const batches = parts.map((part) =>
      validateBatch(JSON.parse(JSON.stringify({ version: 1, sentAt: T0, host: HOST, parts: [part] }))),
    );
    await ingest(context.db, batches, serverTimeAt(T0));
    expect(stored).toEqual(await sessionData(context.db, 's1', 'nothing'));
  }

  test('a subagent’s transcript that is a little late is folded at once, however long the session', async () => {
    const length = FOLDED_AT_ONCE + 100;
    const parts = [partOf(longRun(length)), partOf(subagentAt(length - CHECKPOINT_EVERY))];
    for (const part of parts) await deliver(context.db, [part]);
    expect([await pending(), await context.db.$count(sessionCheckpoints)]).toEqual([0, 4]);
    await expectSameAsTogether(parts);
  });

  test('a resumed run is folded at once, however long the session', async () => {
    const length = FOLDED_AT_ONCE + 100;
    const resume = [init(stamp(length + 9)), reply(stamp(length + 10)), result(stamp(length + 11))];
    const parts = [partOf(longRun(length)), partOf(resume)];
    for (const part of parts) await deliver(context.db, [part]);
    expect(await session()).toMatchObject({ status: 'succeeded', runs: [{ outcome: 'lost' }, { outcome: null }] });
    await expectSameAsTogether(parts);
  });

  test('events from far back in a long session are folded in the background, and nothing is judged without them', async () => {
    const run = partOf([...longRun(FOLDED_AT_ONCE + 100), result(stamp(9999))], { kind: 'pipe', history: false });
    const late = partOf(subagentAt(10));
    await deliver(context.db, [{ source: { ...run.source, ended: false }, events: run.events.slice(0, -1) }]);
    const { toolCalls } = await session();
    for (const part of [late, late, { ...run, events: run.events.slice(-1) }]) await deliver(context.db, [part]);
    await reviewDueSessions(context.db, serverTimeAt(T0 + DAY));
    expect(await refoldStep(context.db, serverTimeAt(T0 + REFOLD_AFTER_MS - 1))).toEqual([]);
    expect(await session()).toMatchObject({ status: 'running', toolCalls });

    expect(await refoldStep(context.db, serverTimeAt(T0 + REFOLD_AFTER_MS))).toContain('s1');
    expect([await pending(), await session()]).toMatchObject([0, { status: 'succeeded', toolCalls: toolCalls + 1 }]);
    await expectSameAsTogether([run, late]);
  });

  test('pending events that cannot be folded are set aside, and the session goes on once they are discarded', async () => {
    const run = partOf([...longRun(FOLDED_AT_ONCE + 100), result(stamp(9999))], { kind: 'pipe', history: false });
    const late = partOf(subagentAt(10));
    await deliver(context.db, [{ source: { ...run.source, ended: false }, events: run.events.slice(0, -1) }]);
    await deliver(context.db, [late]);
    await refuseEvents(context.db, { key: late.events[0].key });
    await refoldStep(context.db, serverTimeAt(T0 + REFOLD_AFTER_MS));
    expect([await discardSetAside(context.db, 's1'), await pending()]).toEqual([true, 0]);
    await deliver(context.db, [{ ...run, events: run.events.slice(-1) }]);
    expect(await session()).toMatchObject({ status: 'succeeded' });
  });

  test.each([
    ['with its last events', (last, end) => [[{ ...end, events: last.events }]], [1, 2, 3, 0]],
    ['in a part of its own', (last, end) => [[last, end]], [1, 2, 3, 0]],
    ['in a batch of its own', (last, end) => [[last], [end]], [1, 2, 3, 4, 4]],
  ])(
    'a stream that follows its long transcript is folded once, when its end comes %s',
    async (_how, ending, counts) => {
      const messages = longRun(FOLDED_AT_ONCE + 600);
      const totals = { 'claude-opus-5-6': total({ input: 2_000_000, output: 90_000, costUSD: 12 }) };
      const transcript = partOf(messages.slice(1).map((message) => row(message, 'sdk-cli')));
      const stream = partOf([...messages, result({ ...stamp(9999), modelUsage: totals })]);
      await deliver(context.db, [transcript]);
      const parts = chunksOf(stream.events, 1000).map((events) => ({
        source: { ...stream.source, ended: false },
        events,
      }));
      const lastBatches = ending(parts.pop(), { source: { ...stream.source, ended: true }, events: [] });
      const waiting = [];
      for (const batch of [...parts.map((part) => [part]), ...lastBatches]) {
        await deliver(context.db, batch);
        waiting.push(await pending());
      }
      expect(waiting).toEqual(counts);
      await refoldStep(context.db, serverTimeAt(T0));
      expect(await session()).toMatchObject({ status: 'succeeded', costUsd: 12 });
      await expectSameAsTogether([transcript, stream]);
    },
  );
});
