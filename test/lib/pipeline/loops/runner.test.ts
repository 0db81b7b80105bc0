import { sql } from 'drizzle-orm';
import { beforeEach, expect, test, vi } from 'vitest';
import { LOOP_NAMES } from '@/lib/pipeline/loops/catalog';
import { serverTimeOf } from '@/lib/pipeline/loops/context';
import { Dispatcher } from '@/lib/pipeline/loops/dispatcher';
import { LATE_AFTER_MS, loadLoopStatuses } from '@/lib/pipeline/loops/records';
import { reviewSteps } from '@/lib/pipeline/loops/review';
import { LoopRunner } from '@/lib/pipeline/loops/runner';
import { listProblems } from '@/lib/pipeline/problems';
import { retrySetAside } from '@/lib/pipeline/set-aside/retry';
import { REVIEW_LOCK } from '@/lib/pipeline/stages/alerts';
import { onOneDatabase } from '../../../support/databases';
import { MINUTE, SECOND, T0 } from '../../../support/feed';
import { init, result } from '../../../support/messages';
import { found } from '../../../support/scope';
import { Timeline } from '../../../support/timeline';

const WORKING = Object.fromEntries(LOOP_NAMES.map((name) => [name, async () => {}]));
const fails = async () => {
  throw new TypeError('Cannot read "a secret prompt"');
};

onOneDatabase((database) => {
  let timeline;
  let context;
  beforeEach(() => {
    timeline = new Timeline(database.db);
    context = {
      db: database.db,
      log: { failure: vi.fn() },
      bus: { publish: async () => {}, publishOther: async () => {} },
      sender: timeline.sender,
      availability: { listeningSince: T0 },
      now: () => timeline.now,
    };
  });

  async function roundAt(elapsed, steps, runner = new LoopRunner(context)) {
    timeline.now = T0 + elapsed;
    await runner.runRound({ ...WORKING, ...steps });
    await runner.storeRecords();
    return listProblems(context);
  }
  const statusOf = async (loop) =>
    (await loadLoopStatuses(context.db, serverTimeOf(context))).find(({ name }) => name === loop);

  async function dispatch(dispatcher = new Dispatcher(context)) {
    await dispatcher.dispatchDue();
    await dispatcher.stop();
  }

  test('a loop that keeps failing is logged once, stops no other, and is a problem from the moment that it is late', async () => {
    const runner = new LoopRunner(context);
    expect(await roundAt(SECOND + LATE_AFTER_MS, { deadlines: fails }, runner)).toEqual([]);
    expect(await statusOf('deadlines')).toMatchObject({ state: 'failing', succeededAt: null });
    expect(await roundAt(SECOND + LATE_AFTER_MS + 1, { deadlines: fails }, runner)).toMatchObject([
      {
        kind: 'late_loop',
        severity: 'critical',
        message: expect.stringContaining('Checking deadlines'),
        detail: 'Cannot read … (TypeError)',
      },
    ]);
    expect(context.log.failure).toHaveBeenCalledOnce();
    expect(await roundAt(MINUTE, {}, runner)).toEqual([]);
  });

  test('a loop is on time if any server has run it, and keeps its last error', async () => {
    const [one, other] = [new LoopRunner(context), new LoopRunner(context)];
    await roundAt(10 * MINUTE, { reprice: fails }, one);
    await roundAt(11 * MINUTE, {}, other);
    await one.storeRecords();
    expect(await statusOf('reprice')).toMatchObject({ state: 'ok', error: 'Cannot read … (TypeError)' });
  });

  test('no loop is late for the time in which the server was down', async () => {
    await roundAt(0);
    timeline.now = T0 + 60 * MINUTE;
    expect(await listProblems(context)).toHaveLength(LOOP_NAMES.length);
    context.availability.listeningSince = timeline.now;
    expect(await listProblems(context)).toEqual([]);
  });

  test.skipIf(!found.postgresUrl)('a review that another server’s lock keeps out is no success', async () => {
    const { alerts } = reviewSteps(context, new Dispatcher(context));
    await context.db.transaction(async (tx) => {
      await tx.execute(sql`select pg_advisory_xact_lock(${REVIEW_LOCK})`);
      expect(await roundAt(MINUTE, { alerts })).toMatchObject([
        { message: expect.stringContaining('Reviewing alerts') },
      ]);
    });
    expect(await roundAt(MINUTE, { alerts })).toEqual([]);
  });

  test('a late loop withholds the heartbeat, and no alert', async () => {
    const [heartbeat, hook] = [await timeline.channel({ type: 'heartbeat' }), await timeline.channel()];
    await timeline.finishedRun([init(), result({ is_error: true })]);
    const { alerts } = reviewSteps(context, new Dispatcher(context));
    await roundAt(2 * MINUTE, { alerts, retention: fails });
    const dispatcher = new Dispatcher(context);
    await dispatcher.dispatchDue();
    await expect.poll(hook.received).toEqual(['firing failed']);
    await dispatcher.stop();
    expect(heartbeat.requests).toHaveLength(0);

    await roundAt(3 * MINUTE);
    await dispatch();
    expect(heartbeat.requests).toHaveLength(1);
  });

  test('an alert that cannot be put into a message fails the loop that sends', async () => {
    await timeline.channel();
    await timeline.finishedRun([init(), result({ is_error: true })]);
    const dispatcher = new Dispatcher(context);
    await reviewSteps(context, dispatcher).alerts();
    await context.db.execute(sql`update alerts set kind = 'unheard_of'`);
    await dispatch(dispatcher);
    await expect(dispatcher.dispatchDue()).rejects.toThrow(TypeError);
  });

  test('a channel that a 404 switched off is a problem, and a worse one while no other gets alerts', async () => {
    await timeline.channel({ answers: [{ status: 404 }], type: 'slack', name: 'On call' });
    await timeline.finishedRun([init(), result({ is_error: true })]);
    await timeline.at(SECOND);
    expect(await listProblems(context)).toMatchObject([
      { kind: 'channel_off', severity: 'error', detail: expect.stringContaining('On call') },
    ]);
    await timeline.channel({ projects: ['api'] });
    expect(await listProblems(context)).toMatchObject([{ kind: 'channel_off', severity: 'error' }]);
    await timeline.channel();
    expect(await listProblems(context)).toMatchObject([{ kind: 'channel_off', severity: 'warning' }]);
  });

  test.each([
    ['refuses an alert', { type: 'slack', answers: [{ status: 400, body: 'invalid_payload' }] }, SECOND],
    ['has failed for five minutes', { answers: Array(5).fill({ status: 500 }) }, 5 * MINUTE + SECOND],
  ])('the only channel that %s is a problem that stops the heartbeat', async (_what, channel, after) => {
    const channelProblems = async () => (await listProblems(context)).filter(({ kind }) => kind === 'channel_failing');
    await timeline.channel(channel);
    await timeline.finishedRun([init(), result({ is_error: true })]);
    await timeline.at(SECOND);
    expect(await channelProblems()).toHaveLength(after === SECOND ? 1 : 0);
    await timeline.at(after);
    expect(await channelProblems()).toMatchObject([{ severity: 'error' }]);
    await timeline.channel();
    expect(await channelProblems()).toMatchObject([{ severity: 'warning' }]);
  });

  test('an alert whose evidence cannot be read is still sent', async () => {
    const { requests } = await timeline.channel();
    await timeline.finishedRun([init(), result({ is_error: true })]);
    await context.db.execute(sql`update sessions set troubles = troubles #- '{0,sign,reason}'`);
    await timeline.at(SECOND);
    expect(requests).toMatchObject([{ body: { data: { what: 'The details of this alert cannot be read' } } }]);
  });

  test('a session whose conditions cannot be read stops one review, and gets its alert once it is tried again', async () => {
    for (const project of ['bad', 'good'])
      await timeline.finishedRun([init(), result({ is_error: true })], { id: project, project });
    await context.db.execute(sql`update sessions set troubles = '[null]' where id = 'bad'`);
    const { alerts } = reviewSteps(context, new Dispatcher(context));
    await roundAt(SECOND, { alerts });
    expect(await roundAt(2 * SECOND, { alerts })).toMatchObject([{ kind: 'set_aside', severity: 'warning' }]);
    expect(await timeline.alerts()).toMatchObject([{ sessionIds: ['good'] }]);
    await retrySetAside(context.db, 'bad', timeline.now);
    expect(await timeline.at(3 * SECOND)).toMatchObject([{ sessionIds: ['bad'] }, { sessionIds: ['good'] }]);
  });

  test('a step with more to do runs again at once, and stopping waits for the step that is running', async () => {
    const runner = new LoopRunner(context);
    const log = [];
    let finish;
    runner.startEach({
      async rederive() {
        if (log.push('step') < 3) return 'more';
        await new Promise((resolve) => {
          finish = resolve;
        });
        log.push('finished');
      },
    });
    await expect.poll(() => finish).toBeDefined();
    const stopping = runner.stop().then(() => log.push('stopped'));
    finish();
    await stopping;
    expect(log).toEqual(['step', 'step', 'step', 'finished', 'stopped']);
  });
});
