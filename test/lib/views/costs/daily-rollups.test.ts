import { ne } from 'drizzle-orm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sourceRollups, spend } from '@/db/schema/ledger';
import { NONE } from '@/lib/base/paths';
import { writeSpend } from '@/lib/costs/store/write-spend';
import { costReport } from '@/lib/views/costs/report';
import { listSessionCosts } from '@/lib/views/costs/session-costs';
import { onBothDatabases } from '../../../support/databases';
import { DAY, deliver, fileOf, MINUTE, readContextAt, sourceOf } from '../../../support/feed';
import { init, reply } from '../../../support/messages';

// Europe's clocks go back on the 25th, and a month ends.
const START = Date.parse('2026-10-23T00:00:00Z');
const SPAN = 10 * DAY;
const ZONES = ['UTC', 'Europe/Berlin', 'America/Los_Angeles', 'Asia/Kathmandu', 'Pacific/Kiritimati', 'Etc/GMT+12'];
const instant = fc.integer({ min: 0, max: SPAN / MINUTE }).map((minutes) => START + minutes * MINUTE);
const range = fc.tuple(instant, instant).map(([a, b]) => ({ from: Math.min(a, b), to: Math.max(a, b) }));

onBothDatabases((context) => {
  /** Sixty sessions, each with three requests some time apart. */
  function spendSome() {
    const request = fc.record({ at: instant, input: fc.integer({ min: 1, max: 1e6 }) });
    const sessions = fc.sample(fc.array(fc.noBias(request), { minLength: 3, maxLength: 3 }), { seed: 5, numRuns: 60 });
    const files = sessions.map((requests, index) => {
      const replies = requests.map(({ at, input }) =>
        reply({ used: { input }, timestamp: new Date(at).toISOString() }),
      );
      const messages = [init(), ...replies].map((message) => ({ ...message, session_id: `s${index}` }));
      const tags = {
        user: index % 4 ? `user ${index % 4}` : undefined,
        labels: index % 5 ? { team: `${index % 2}` } : {},
      };
      const execution = index % 2 ? { id: `e${index}`, job: `job ${index % 7}`, startedAt: START } : undefined;
      return { ...fileOf(messages, { project: `project ${index % 3}` }), source: sourceOf({ ...tags, execution }) };
    });
    return deliver(context.db, files);
  }

  test('the daily rollups give what the sessions’ own rows do, for any range in any time zone', async () => {
    await spendSome();
    const query = fc.record({
      range: fc.option(fc.noBias(range), { nil: {} }),
      timeZone: fc.constantFrom(...ZONES),
      groupBy: fc.constantFrom('project', 'day', 'month', 'host', 'user', 'job', 'label:team'),
      thenBy: fc.constantFrom(undefined, 'project', 'day', 'job'),
      user: fc.constantFrom(undefined, undefined, undefined, 'user 1', NONE),
    });
    const property = fc.asyncProperty(query, async ({ range, ...rest }) => {
      // No rollup has branches, and no session here has one.
      const ownRows = await costReport(context.db, { ...range, ...rest, branch: NONE });
      expect(await costReport(context.db, { ...range, ...rest })).toEqual(ownRows);
    });
    const noonToNoon = { from: START + 1.5 * DAY, to: START + 4.5 * DAY };
    const examples = ['project', 'job'].map((groupBy) => [{ range: noonToNoon, timeZone: 'UTC', groupBy }]);
    await fc.assert(property, { seed: 9, numRuns: 100, examples });
  });

  test('spend that moves to another project leaves no row behind in the rollup by source', async () => {
    await spendSome();
    const before = await context.db.select().from(spend);
    const after = before.map((row) => ({ ...row, project: 'other' }));
    const byJob = (filter = {}) => costReport(context.db, { timeZone: 'UTC', groupBy: 'job', ...filter });
    const expected = await byJob();
    await writeSpend(context.db, [{ sessionIds: [], before, after }], 'any');
    expect([expected.groups.length, await byJob({ project: 'other' })]).toEqual([8, expected]);
    expect(await context.db.$count(sourceRollups, ne(sourceRollups.project, 'other'))).toBe(0);
  });

  test('a range may run to the end of the calendar', async () => {
    await spendSome();
    const all = { timeZone: 'UTC', groupBy: 'project' };
    const range = { from: Date.parse('0001-01-01T00:00:01Z'), to: Date.parse('9999-12-31T23:59:59Z') };
    expect(await costReport(context.db, { ...all, ...range })).toEqual(await costReport(context.db, all));
  });

  test('the most expensive session of a range heads a short page as it does a long one', async () => {
    await spendSome();
    const property = fc.asyncProperty(fc.noBias(range), async (range) => {
      const first = async (limit) =>
        (
          await listSessionCosts(
            context.db,
            { ...range, timeZone: 'UTC', measure: 'all', basis: 'reported', limit },
            readContextAt(),
          )
        ).items[0];
      expect(await first(1)).toEqual(await first(60));
    });
    await fc.assert(property, { seed: 10, numRuns: 15 });
  });
});
