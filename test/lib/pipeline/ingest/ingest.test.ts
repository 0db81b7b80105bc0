import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { partWithoutContent } from '@/agent/delivery/parts';
import { ingest } from '@/lib/pipeline/ingest/ingest';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { listHosts } from '@/lib/views/hosts/list';
import { loadSession } from '@/lib/views/sessions/detail';
import { listEvents } from '@/lib/views/sessions/events';
import { onBothDatabases } from '../../../support/databases';
import {
  allSessions,
  deliver,
  fileOf,
  HOST,
  importFiles,
  liveSource,
  MINUTE,
  readContextAt,
  serverTimeAt,
  T0,
} from '../../../support/feed';
import { call, init, prompt, reply, result, row, toolResult } from '../../../support/messages';
import { halves, recording } from '../../../support/recordings';

onBothDatabases((context) => {
  const session = (id) => loadSession(context.db, id, readContextAt(T0));
  const events = (id) => listEvents(context.db, id, { limit: 200 });
  const host = async () => (await listHosts(context.db, { limit: 1 }, T0)).items[0];
  const tools = recording('2.1.358/tools');

  test('a batch sent a second time changes nothing, and announces nothing', async () => {
    const part = fileOf(tools.stream);
    expect((await deliver(context.db, [part])).sessionIds).toEqual([tools.id]);
    expect((await deliver(context.db, [part])).sessionIds).toEqual([]);
  });

  test('a run’s steps are announced as progress, but not its start, a new setup or its end', async () => {
    const run = liveSource(context.db);
    const announced = [];
    for (const messages of [
      [init(), prompt('Go')],
      [call('c1', 'Read')],
      [toolResult('c1')],
      [init({ mcp_servers: [{ name: 'tickets', status: 'failed' }] })],
      [result()],
    ])
      announced.push((await run.write(messages)).isProgress);
    expect(announced).toEqual([false, true, true, false, false]);
  });

  test('one bad event is set aside with its reason, once, and its neighbours are stored', async () => {
    const part = fileOf(tools.stream);
    part.events[1] = { ...part.events[1], at: 'yesterday' };
    await deliver(context.db, [part]);
    const { receipt } = await deliver(context.db, [part]);
    expect(receipt).toMatchObject({
      accepted: part.events.length - 1,
      rejected: [{ position: 1, reason: expect.stringMatching(/^at: /) }],
    });
    expect(await session(tools.id)).toMatchObject({ status: 'succeeded', toolCalls: 5 });
    expect((await host()).rejectedEvents).toBe(1);
  });

  test('a batch that fails part of the way leaves nothing of itself', async () => {
    await context.db.execute(sql`alter table spend_rollups add constraint refuse check (false)`);
    await expect(deliver(context.db, [fileOf(tools.stream)])).rejects.toThrow();
    await context.db.execute(sql`alter table spend_rollups drop constraint refuse`);
    const [left] = await context.db.execute(
      sql`select (select count(*) from event_chunks) + (select count(*) from sessions) + (select count(*) from messages) as rows`,
    );
    expect(Number(left.rows)).toBe(0);
  });

  test('a transcript adds its prompt to the stream’s session, and each call counts once', async () => {
    await importFiles(context.db, [tools.stream, ...tools.transcripts]);
    expect(await allSessions(context.db)).toMatchObject([
      { title: expect.stringMatching(/\w/), toolCalls: 5, toolErrors: 1, project: 'api' },
    ]);
    expect((await events(tools.id)).items.slice(0, 2).map(({ meta }) => meta.role ?? meta.kind)).toEqual([
      'prompt',
      'init',
    ]);
  });

  test('content that a later delivery brings is filled in, under a new revision', async () => {
    const part = fileOf(tools.stream);
    await deliver(context.db, [partWithoutContent(part), partWithoutContent(part)]);
    const lean = await events(tools.id);
    await deliver(context.db, [part]);
    const full = await events(tools.id);
    expect(lean.items[1]).toMatchObject({ content: undefined, withheld: 'spool' });
    expect(full.items[1]).toMatchObject({ content: { thinking: expect.any(String) }, withheld: undefined });
    expect(full.revision).toBeGreaterThan(lean.revision);
    expect((await host()).shedEvents).toBe(lean.items.length);
  });

  test('events that come in order leave the revision alone, and the cursor leads to them', async () => {
    const [head, tail] = halves(tools.stream);
    const run = liveSource(context.db);
    await run.write(head);
    const first = await events(tools.id);
    await run.write(tail);
    const rest = await listEvents(context.db, tools.id, { limit: 200, cursor: first.resumeCursor });
    expect(rest.revision).toBe(first.revision);
    expect([...first.items, ...rest.items]).toEqual((await events(tools.id)).items);
  });

  test('two messages under one uuid keep the tool result of either', async () => {
    const first = toolResult('t1', 'found');
    await importFiles(context.db, [
      [init(), call('t1', 'Read'), first, prompt('Tool loaded.', { uuid: first.uuid }), result()],
    ]);
    expect((await events('s1')).items[2].content).toMatchObject({ text: 'Tool loaded.', outputs: [{ text: 'found' }] });
  });

  test('a run seen through its process and through a log file is one run', async () => {
    const [head, tail] = halves(recording('2.1.358/multiturn').stream);
    const [process, file] = [liveSource(context.db), liveSource(context.db, { kind: 'file' })];
    for (const [source, messages] of [
      [process, head],
      [file, head],
      [file, tail],
      [process, tail],
    ])
      await source.write(messages);
    expect((await session(head[0].session_id)).runs).toMatchObject([{ number: 1, turns: 2 }]);
  });

  test('a run that a rotation cut in two is one run, whichever half comes first', async () => {
    await importFiles(context.db, halves(tools.stream).toReversed());
    expect(await session(tools.id)).toMatchObject({
      status: 'succeeded',
      costUsd: tools.billed.costUsd,
      runs: [{ turns: 1 }],
    });
  });

  test.each(['2.1.358/resume', '2.1.197/resume'])(
    'the processes of %s are distinguished in one appended log',
    async (name) => {
      const { streams, id } = recording(name);
      await importFiles(context.db, [streams.flat()]);
      expect((await session(id)).runs.map(({ resumed }) => resumed)).toEqual([false, true, true, true]);
    },
  );

  test('after /clear the run goes on in the new session', async () => {
    const { streams, sessionIds } = recording('2.1.358/multiturn');
    await importFiles(context.db, streams);
    expect((await session(sessionIds[1])).runs).toMatchObject([{ continuesSessionId: sessionIds[0] }]);
  });

  test('a file’s time dates a session only where nothing has a stamp, and then its results give the duration', async () => {
    await importFiles(context.db, [[result({ duration_ms: 74_000 })]]);
    const times = async () => [(await session('s1')).startedAt, (await session('s1')).lastEventAt];
    expect(await times()).toEqual(['2026-12-25T11:57:46.000Z', '2026-12-25T11:59:00.000Z']);
    const stamps = ['2026-03-02T10:00:00.000Z', '2026-03-02T10:01:30.000Z'];
    await importFiles(context.db, [stamps.map((timestamp) => row(prompt('Go', { timestamp })))]);
    expect(await times()).toEqual(stamps);
  });

  test('batches of several hosts that are stored together each get their own receipt, host and clock', async () => {
    const batchOf = (name, count, skew) => {
      const { source, events } = fileOf(
        [init(), ...Array.from({ length: count }, () => reply())].map((message) => ({ ...message, session_id: name })),
        { readAt: T0 + skew },
      );
      const parts = [{ source: { ...source, history: false, ended: false, currentAt: T0 + skew }, events }];
      return validateBatch(
        JSON.parse(JSON.stringify({ version: 1, sentAt: T0 + skew, host: { ...HOST, id: name, name }, parts })),
      );
    };
    const slow = batchOf('slow', 1, -600 * MINUTE);
    const { receipts } = await ingest(context.db, [slow, batchOf('true', 2, 0), slow], serverTimeAt(T0));
    expect(receipts.map(({ accepted }) => accepted)).toEqual([2, 3, 2]);
    expect(await allSessions(context.db)).toMatchObject([
      { host: 'true', status: 'running', tokens: { input: 20 } },
      { host: 'slow', status: 'running', tokens: { input: 10 } },
    ]);
  });
});
