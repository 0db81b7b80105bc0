import { expect, test } from 'vitest';
import { partWithoutContent } from '@/agent/delivery/parts';
import { eventChunks, eventContents, events, searchTexts } from '@/db/schema/events';
import { toolCalls } from '@/db/schema/tool-calls';
import { chunksOf } from '@/lib/base/collections';
import { COMPACTION_STEP } from '@/lib/events/store';
import { AT_REST_AFTER_MS, compactStep } from '@/lib/pipeline/compact';
import { loadTools } from '@/lib/views/health/usage';
import { listSessions } from '@/lib/views/sessions/list';
import { emptyTables, onBothDatabases } from '../../support/databases';
import { DAY, deliver, eventsOf, importFiles, liveSource, readContextAt, sourceOf, T0 } from '../../support/feed';
import { call, init, inSession, prompt, reply, result, toolResult } from '../../support/messages';
import { recording } from '../../support/recordings';
import { compactAll, sessionData } from '../../support/session-data';

onBothDatabases((context) => {
  const rowCounts = () => Promise.all([events, eventContents].map((table) => context.db.$count(table)));
  const search = async (filter) => (await listSessions(context.db, { limit: 10, ...filter }, readContextAt())).items;
  async function deliverLive(all, change = (part) => part) {
    const source = sourceOf({ kind: 'pipe', history: false });
    for (const some of chunksOf(all, 20)) await deliver(context.db, [change({ source, events: some })]);
  }

  test.each(['2.1.358/tools', '2.1.358/retries', '2.1.358/multiturn'])(
    '%s reads the same once it is compacted',
    async (name) => {
      const { stream, id } = recording(name);
      await deliverLive(eventsOf(stream));
      const read = async () => [
        await sessionData(context.db, id),
        await loadTools(context.db, { from: 0 }),
        await search({ retried: true, from: 0 }),
        await search({ q: 'exit' }),
      ];
      const before = await read();
      await compactAll(context.db);
      expect((await rowCounts())[0]).toBe(0);
      expect(await read()).toEqual(before);
    },
  );

  test('a session is left alone while it runs, and for a moment after', async () => {
    const run = liveSource(context.db);
    await run.write([init(), prompt('Fix it'), reply()]);
    expect(await compactStep(context.db, T0 + DAY)).toBe(false);
    await run.write([result()]);
    expect(await compactStep(context.db, T0 + AT_REST_AFTER_MS - 1)).toBe(false);
    expect(await compactAll(context.db, T0 + AT_REST_AFTER_MS)).toBe(1);
    // The title stays a row, for lists.
    expect(await rowCounts()).toEqual([0, 1]);
  });

  test('a long session is compacted in steps, and is whole after each', async () => {
    const steps = Array.from({ length: COMPACTION_STEP / 2 + 20 }, (_, index) => [
      call(`t${index}`, 'Bash', { command: `make part${index}` }),
      toolResult(`t${index}`, `line ${index}`, { isError: index % 50 === 0 }),
    ]);
    await deliverLive(eventsOf([init(), prompt('Build'), ...steps.flat(), result()]));
    const before = await sessionData(context.db, 's1', 'line 25');
    await compactStep(context.db, T0 + DAY);
    expect((await rowCounts())[0]).toBe(43);
    expect(await sessionData(context.db, 's1', 'line 25')).toEqual(before);
    await compactAll(context.db);
    expect(await sessionData(context.db, 's1', 'line 25')).toEqual(before);
    expect(await Promise.all([eventChunks, toolCalls, searchTexts].map((table) => context.db.$count(table)))).toEqual([
      3, 0, 5,
    ]);
    expect(await search({ q: 'line 250' })).toMatchObject([
      { match: { text: 'line 250', eventKey: steps[250][0].uuid } },
    ]);
    expect(await search({ q: 'line part7' })).toEqual([]);
  });

  test('content and a transcript that come after compaction merge as they do before it', async () => {
    const { stream, transcripts, id } = recording('2.1.358/tools');
    const outcomes = [];
    for (const between of [() => undefined, () => compactAll(context.db)]) {
      await emptyTables(context.db);
      await deliverLive(eventsOf(stream), partWithoutContent);
      await between();
      await importFiles(context.db, transcripts);
      await between();
      await deliverLive(eventsOf(stream));
      outcomes.push(await sessionData(context.db, id));
    }
    expect(outcomes[1]).toEqual(outcomes[0]);
    expect(outcomes[0].session).toMatchObject({ toolCalls: 5, toolErrors: 1 });
  });

  test('a fork that comes after its parent was compacted does not count the copied calls', async () => {
    const shared = [init(), prompt('Fix it'), call('t1', 'Read'), toolResult('t1')];
    await deliverLive(eventsOf([...shared, result()]));
    await compactAll(context.db);
    await importFiles(context.db, [inSession('z-fork', [...shared, call('t2', 'Bash'), toolResult('t2'), result()])]);
    await compactAll(context.db);
    expect((await search()).map(({ toolCalls }) => toolCalls)).toEqual([1, 1]);
    expect((await loadTools(context.db, { from: 0 })).map(({ calls }) => calls)).toEqual([1, 1]);
  });
});
