import { sql } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spendColumns } from '@/db/columns';
import { listEvents } from '@/lib/views/sessions/events';
import { emptyTables, onOneDatabase } from '../../../support/databases';
import { allSessions, deliver, fileOf } from '../../../support/feed';
import { recording } from '../../../support/recordings';

/** Cuts a file's part into smaller parts of the given sizes. Only the last of them ends the source. */
function split({ source, events }, sizes) {
  const cut = [];
  for (let at = 0; at < events.length; at += cut.at(-1).events.length) {
    const end = at + sizes[cut.length % sizes.length];
    cut.push({ source: { ...source, ended: end >= events.length }, events: events.slice(at, end) });
  }
  return cut;
}

async function snapshot(db) {
  const sessions = await allSessions(db);
  const transcripts = [];
  for (const { id } of sessions) transcripts.push((await listEvents(db, id, { limit: 200 })).items);
  const figures = sql.raw(
    Object.values(spendColumns())
      .map(({ config: { name } }) => `sum(${name}) as ${name}`)
      .join(),
  );
  const sums = async (table) => [
    ...(await db.execute(
      sql`select quarter, project, model, ${figures} from ${table} group by 1, 2, 3 order by 1, 2, 3`,
    )),
  ];
  const runs = [...(await db.execute(sql`select session_id, number, turns from runs order by 1, 2`))];
  return { sessions, transcripts, runs, rows: await sums(sql`spend`), rollups: await sums(sql`spend_rollups`) };
}

onOneDatabase((context) => {
  test.each([
    '2.1.358/resume',
    '2.1.358/subagent-background',
    '2.1.358/resume-after-kill',
    '2.1.358/compact-auto',
    '2.1.293/resume',
    '2.1.197/multiturn',
  ])('%s comes out the same when its deliveries are split, shuffled, repeated and sent at once', async (name) => {
    const { db } = context;
    const { streams, transcripts } = recording(name);
    const files = [...streams, ...transcripts].map((messages) => fileOf(messages));
    await deliver(db, files);
    const expected = await snapshot(db);
    expect(expected.rollups).toEqual(expected.rows);

    const deliveries = fc.array(fc.integer({ min: 2, max: 9 }), { minLength: 1, maxLength: 3 }).chain((sizes) => {
      const all = files.flatMap((file) => split(file, sizes));
      const withRepeats = [...all, ...all.filter((_, index) => index % 4 === 0)];
      return fc.shuffledSubarray(withRepeats, { minLength: withRepeats.length });
    });
    const property = fc.asyncProperty(deliveries, fc.constantFrom(1, 3), async (parts, atOnce) => {
      await emptyTables(db);
      for (let at = 0; at < parts.length; at += atOnce)
        await Promise.all(parts.slice(at, at + atOnce).map((part) => deliver(db, [part])));
      expect(await snapshot(db)).toEqual(expected);
    });
    await fc.assert(property, { seed: 7, numRuns: 4, endOnFailure: true });
  });
});
