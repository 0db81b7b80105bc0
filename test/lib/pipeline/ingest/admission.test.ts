import { gzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '@/db/postgres';
import { jsonOf } from '@/lib/http/body';
import { AdmissionController } from '@/lib/pipeline/ingest/admission';
import { ingest } from '@/lib/pipeline/ingest/ingest';
import { validateBatch } from '@/lib/pipeline/ingest/validate';
import { newPostgresUrl } from '../../../support/databases';
import { deliver, fileOf, HOST, serverTimeAt, T0 } from '../../../support/feed';
import { init, reply } from '../../../support/messages';
import { migrateFully } from '../../../support/paths';
import { found } from '../../../support/scope';

/** Batches that are not compressed reach the admission controller's queues in the order in which they were sent. */
const pass = (admission, part, encoding = 'identity') =>
  admission.pass(
    async () =>
      (encoding === 'gzip' ? gzipSync : Buffer.from)(
        JSON.stringify({ version: 1, sentAt: T0, host: HOST, parts: [part] }),
      ),
    async (bytes, limit) =>
      validateBatch(await jsonOf({ headers: new Headers({ 'content-encoding': encoding }) }, bytes, limit)),
  );

const logOf = (id) => fileOf([init({ session_id: id }), reply({ session_id: id })]);

test('batches that are small only until they are inflated are never stored together', async () => {
  const groups = [];
  const admission = new AdmissionController(10, async (batches) => {
    groups.push(batches.length);
    return batches.map(() => ({}));
  });
  await Promise.all([1, 2, 3].map(() => pass(admission, { ...logOf('s1'), padding: 'a'.repeat(1e6) }, 'gzip')));
  expect(groups).toEqual([1, 1, 1]);
});

test.skipIf(!found.postgresUrl)('a session that is locked holds up no other’s batches', async () => {
  const { db, close } = await openPostgres(await newPostgresUrl(), migrateFully);
  onTestFinished(close);
  const admission = new AdmissionController(
    10,
    async (batches) => (await ingest(db, batches, serverTimeAt(T0))).receipts,
  );
  await deliver(db, [logOf('locked')]);
  let waiting;
  await db.transaction(async (tx) => {
    await tx.execute(sql`select from sessions for update`);
    const first = pass(admission, logOf('a'));
    waiting = pass(admission, logOf('locked'));
    const others = await Promise.all([first, pass(admission, logOf('b')), pass(admission, logOf('c'))]);
    expect(others.map(({ accepted }) => accepted)).toEqual([2, 2, 2]);
  });
  expect((await waiting).accepted).toBe(2);
});
