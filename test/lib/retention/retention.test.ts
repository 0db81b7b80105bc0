import { expect, test } from 'vitest';
import { contentChunks, eventContents, searchTexts } from '@/db/schema/events';
import { rejectedEvents } from '@/db/schema/rejections';
import { chunksOf } from '@/lib/base/collections';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { EXPIRY_STEP, expireStep } from '@/lib/retention/expire';
import { purgeContent } from '@/lib/retention/purge';
import { RETENTION, storedForm } from '@/lib/retention/setting';
import { replaceSetting } from '@/lib/settings/store';
import { loadSession } from '@/lib/views/sessions/detail';
import { loadStorage } from '@/lib/views/storage';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import { onBothDatabases } from '../../support/databases';
import {
  allSessions,
  DAY,
  deliver,
  fileOf,
  importFiles,
  readContextAt,
  serverTimeAt,
  sourceOf,
  T0,
} from '../../support/feed';
import { init, prompt, reply, result } from '../../support/messages';
import { recording } from '../../support/recordings';

onBothDatabases((context) => {
  async function stored() {
    const tables = [eventContents, contentChunks, searchTexts, rejectedEvents];
    const [rows, chunks, ...rest] = await Promise.all(tables.map((table) => context.db.$count(table)));
    return [rows + chunks, ...rest];
  }
  const keep = (contentDays) =>
    replaceSetting(context.db, { name: RETENTION, project: '', value: storedForm({ contentDays }) });
  const withBadEvent = (file) => ({ ...file, events: [...file.events, { ...file.events[1], meta: 'broken' }] });
  async function expire(now) {
    const steps = [];
    for (let step = await expireStep(context.db, now); step.rows > 0; step = await expireStep(context.db, now))
      steps.push(step.rows);
    return steps;
  }

  test('content goes after 30 days, in small steps, and all else about the session stays', async () => {
    const answers = Array.from({ length: 2 * EXPIRY_STEP }, () => reply());
    const { source, events } = withBadEvent(fileOf([init(), prompt('Fix it'), ...answers, result()]));
    // Small live batches are stored as rows, and the rest of the file as chunks.
    for (const some of chunksOf(events.slice(0, 1.2 * EXPIRY_STEP), 30))
      await deliver(context.db, [{ source: { ...source, history: false }, events: some }]);
    await deliver(context.db, [{ source, events }]);
    const [before] = await allSessions(context.db);
    expect(await expire(T0 + 30 * DAY - 1)).toEqual([]);
    expect(await expire(T0 + 30 * DAY)).toHaveLength(2);
    expect([await stored(), await allSessions(context.db)]).toEqual([[0, 0, 0], [{ ...before, title: null }]]);
    expect((await loadSession(context.db, 's1', readContextAt())).expiredUpTo).toBe(new Date(T0).toISOString());
  });

  test('a session that goes on loses only what is old', async () => {
    const first = [init(), prompt('Old'), reply(), result()];
    await deliver(context.db, [fileOf(first)]);
    await deliver(context.db, [fileOf([...first, init(), prompt('New'), result()])], T0 + 20 * DAY);
    await expire(T0 + 31 * DAY);
    expect((await context.db.select().from(searchTexts)).map(({ text }) => text)).toEqual(['New']);
  });

  test('an admin can keep content for good, or for less', async () => {
    await importFiles(context.db, [[init(), prompt('Fix it')]]);
    await keep(null);
    expect(await expire(T0 + 5000 * DAY)).toEqual([]);
    expect(await loadStorage(context.db, T0)).toMatchObject({
      contentDays: null,
      oldestContentAt: new Date(T0).toISOString(),
      totalBytes: expect.any(Number),
    });
    await keep(1);
    await expire(T0 + DAY);
    expect(await stored()).toEqual([0, 0, 0]);
  });

  test('neither its stream nor its transcript brings purged content back, or changes the cost', async () => {
    const { stream, transcripts, id, billed } = recording('2.1.358/tools');
    await deliver(context.db, [withBadEvent(fileOf(stream))]);
    await purgeContent(context.db, id, T0);
    expect(await stored()).toEqual([0, 0, 0]);
    await importFiles(context.db, [stream, ...transcripts]);
    await deliver(context.db, [withBadEvent(fileOf(stream))]);
    expect(await stored()).toEqual([0, 0, 1]);
    expect(await context.db.select().from(rejectedEvents)).toMatchObject([{ payload: '' }]);
    expect(await allSessions(context.db)).toMatchObject([
      { title: null, status: 'succeeded', costUsd: billed.costUsd },
    ]);
  });

  test('a session names the forks that hold copies of its content', async () => {
    const shared = [init(), prompt('Fix it'), reply()];
    await importFiles(context.db, [shared, shared.map((message) => ({ ...message, session_id: 'fork' }))]);
    expect((await loadSession(context.db, 's1', readContextAt())).sharesHistoryWith).toEqual(['fork']);
  });

  test.each([
    ['has ended', (source) => deliver(context.db, [{ source: { ...source, ended: true }, events: [] }])],
    ['is lost', () => reviewDueSessions(context.db, serverTimeAt(T0 + DAY))],
  ])('a run that has not named its session cannot be purged until it %s', async (_, end) => {
    const run = sourceOf({ kind: 'child', history: false, ended: false });
    const id = placeholderSessionId(run.id);
    const events = fileOf([prompt('Fix it', { session_id: id })]).events;
    await deliver(context.db, [{ source: run, events }]);
    await expect(purgeContent(context.db, id, T0)).rejects.toThrow('not named its session');
    await end(run);
    await purgeContent(context.db, id, T0);
    expect(await stored()).toEqual([0, 0, 0]);
  });
});
