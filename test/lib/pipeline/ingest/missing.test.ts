import { expect, test } from 'vitest';
import { ingest } from '@/lib/pipeline/ingest/ingest';
import { checkDelivered } from '@/lib/pipeline/ingest/missing';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { onBothDatabases } from '../../../support/databases';
import { allSessions, deliver, eventsOf, fileOf, HOST, serverTimeAt, sourceOf, T0 } from '../../../support/feed';
import { init, inSession, reply, result } from '../../../support/messages';
import { replay } from '../../../support/recordings';

onBothDatabases((context) => {
  async function sendAfter(delivered, parts = []) {
    const body = JSON.parse(JSON.stringify({ version: 1, sentAt: T0, host: HOST, parts, delivered }));
    const batch = await checkDelivered(context.db, validateBatch(body));
    return (await ingest(context.db, [batch], serverTimeAt(T0))).receipts[0];
  }

  test('a batch is stored only if the server has what it acknowledged before', async () => {
    await deliver(context.db, [{ source: sourceOf({ id: 'log' }), events: eventsOf([init(), reply()]) }]);
    const next = [fileOf(inSession('next', [init()]))];
    const lacking = [
      { sourceId: 'log', position: 2 },
      { sourceId: 'unknown', position: 0 },
    ];
    const { accepted, missing } = await sendAfter(lacking, next);
    expect([accepted, missing.sort(), (await allSessions(context.db)).length]).toEqual([0, ['log', 'unknown'], 1]);
    expect(await sendAfter([{ sourceId: 'log', position: 1 }], next)).toMatchObject({
      accepted: 1,
      missing: undefined,
    });
  });

  test('a last event that was rejected is not missing', async () => {
    const [first, last] = eventsOf([init(), result()]);
    await deliver(context.db, [{ source: sourceOf({ id: 'log' }), events: [first, { ...last, at: 'never' }] }]);
    expect((await sendAfter([{ sourceId: 'log', position: 1 }])).missing).toBeUndefined();
  });

  test('a log that is sent again as a new source completes its session, and counts once', async () => {
    const { stream, billed } = replay('2.1.358/tools');
    await deliver(context.db, [{ source: sourceOf({ ended: false }), events: eventsOf(stream).slice(0, 6) }]);
    await deliver(context.db, [{ source: sourceOf({ ended: false }), events: eventsOf(stream) }]);
    expect(await allSessions(context.db)).toMatchObject([{ status: 'succeeded', costUsd: billed.costUsd }]);
  });
});
