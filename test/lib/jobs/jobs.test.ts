import { beforeEach, describe, expect, test } from 'vitest';
import { sessions } from '@/db/schema/sessions';
import { createSilence } from '@/lib/alerts/silences';
import { jobSettingsSchema } from '@/lib/jobs/settings';
import { deleteJob, saveJob, setPaused } from '@/lib/jobs/store/jobs';
import { renameProject, undoRename } from '@/lib/pipeline/rename-project';
import { costReport } from '@/lib/views/costs/report';
import { loadDigest } from '@/lib/views/digest/digest';
import { executionDetailSchema, listExecutions, loadExecution } from '@/lib/views/jobs/executions';
import { jobSummarySchema, listJobs } from '@/lib/views/jobs/list';
import { onOneDatabase } from '../../support/databases';
import { DAY, HOUR, liveSource, MINUTE, SECOND, serverTimeAt } from '../../support/feed';
import { nextUuid } from '../../support/ids';
import { call, init, inSession, reply, result, toolResult } from '../../support/messages';
import { replay } from '../../support/recordings';
import { Timeline } from '../../support/timeline';

const NIGHTLY = { project: 'shop', name: 'nightly' };

const runCosting = (dollars, id = nextUuid(), outcome = {}) =>
  inSession(id, [init(), reply({ used: { input: dollars * 250_000, output: 0 } }), result(outcome)]);

const unstamped = (messages) =>
  messages.map(({ timestamp: _timestamp, written_at: _writtenAt, ...message }) => message);

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });
  const time = () => serverTimeAt(timeline.now, timeline.listeningSince);
  const save = (settings, key = NIGHTLY) => saveJob(context.db, key, jobSettingsSchema.parse(settings), time());
  const executions = async (key = NIGHTLY) =>
    (await listExecutions(context.db, key, { limit: 50 }, timeline.now)).items;
  const jobs = async () => (await listJobs(context.db, { limit: 50 }, timeline.now)).items;
  const said = async (elapsed) => (await timeline.at(elapsed)).map(({ what }) => what);

  /** Starts a command, and writes its runs a second apart. */
  async function begin(runs, { project = 'shop', ciUrl, ...fields } = {}) {
    const execution = { id: nextUuid(), job: 'nightly', project, startedAt: timeline.now, ...fields };
    const source = liveSource(context.db, { project, execution, ciUrl });
    await source.beat(timeline.now);
    for (const run of runs) {
      timeline.now += SECOND;
      await source.write(run, timeline.now);
    }
    return (exit = { exitCode: 0 }) => source.beat(timeline.now, { ended: true, execution: { ...execution, ...exit } });
  }
  const execute = async (runs, exit, fields) => (await begin(runs, fields))(exit);

  describe('an execution', () => {
    test('has its sessions in order, with their cost, and is running until its command ends', async () => {
      const end = await begin([runCosting(1, 'b'), runCosting(2, 'a')]);
      expect(await executions()).toMatchObject([{ status: 'running', durationMs: null }]);
      await end();
      const [execution] = await executions();
      expect(execution).toMatchObject({ status: 'succeeded', sessionIds: ['b', 'a'], costUsd: 3, durationMs: 2000 });
      const detail = executionDetailSchema.parse(await loadExecution(context.db, execution.id, timeline.readContext));
      expect(detail.sessions).toMatchObject([{ id: 'b', job: 'nightly', executionId: execution.id }, { id: 'a' }]);
      expect((await jobs()).map((job) => jobSummarySchema.parse(job))).toMatchObject([
        { successRate: 1, usualCostUsd: 3 },
      ]);
    });

    test('fails with its script, which alerts once and leaves its session alone', async () => {
      await execute([runCosting(1)], { exitCode: 3 });
      expect(await timeline.at(MINUTE)).toMatchObject([
        { kind: 'job_failed', summary: 'The job failed. Its command exited with status 3 (shop, job nightly)' },
      ]);
      await execute([runCosting(1, 'bad', { is_error: true })], { exitCode: 1 });
      expect(await timeline.at(2 * MINUTE)).toMatchObject([{ kind: 'failed', jobs: ['nightly'] }]);
    });

    test('takes the status of its last run if its script exits with 0', async () => {
      const failing = () => runCosting(1, nextUuid(), { is_error: true });
      await execute([failing(), runCosting(1)]);
      await execute([runCosting(1), failing()]);
      expect((await executions()).map(({ status }) => status)).toEqual(['failed', 'succeeded']);
    });

    test('is lost once its agent has been silent for five minutes', async () => {
      await begin([]);
      expect(await timeline.kindsAt(5 * MINUTE - SECOND)).toEqual([]);
      expect([await timeline.kindsAt(6 * MINUTE), (await executions())[0].status]).toEqual([['job_failed'], 'lost']);
    });

    test('that was lost is running again, and its alert ends, once its agent is heard', async () => {
      const execution = { id: 'cut off', job: 'nightly', project: 'shop', startedAt: timeline.now };
      const source = liveSource(context.db, { execution });
      await source.beat(timeline.now);
      expect(await timeline.kindsAt(6 * MINUTE)).toEqual(['job_failed']);
      await source.beat(timeline.now);
      expect(await timeline.kindsAt(7 * MINUTE)).toEqual([]);
    });

    test('that was lost keeps its alert over a restart of the server', async () => {
      await save({ everySeconds: 3600, graceSeconds: 0 });
      await begin([]);
      const [{ id }] = await timeline.at(6 * MINUTE);
      timeline.listeningSince = timeline.start + 2 * HOUR;
      expect([await timeline.at(2 * HOUR), await timeline.at(2 * HOUR + 6 * MINUTE)]).toMatchObject([
        [{ id }],
        [{ id }],
      ]);
    });

    test('in CI neither resolves nor repeats an alert between its steps', async () => {
      const attempt = (id) => ({ id, ciUrl: `https://ci.example/${id}` });
      await execute([], { exitCode: 1 }, attempt('first'));
      const [{ id }] = await timeline.at(HOUR);
      await execute([], undefined, attempt('second'));
      expect(await timeline.at(HOUR + MINUTE)).toMatchObject([{ id }]);
      expect(await timeline.at(HOUR + 2 * MINUTE)).toEqual([]);
      const endLateStep = await begin([], attempt('second'));
      expect(await timeline.at(HOUR + 3 * MINUTE)).toEqual([]);
      await endLateStep({ exitCode: 1 });
      const [failure] = await timeline.at(HOUR + 4 * MINUTE);
      await begin([], attempt('second'));
      expect(await timeline.at(HOUR + 5 * MINUTE)).toMatchObject([{ id: failure.id, kind: 'job_failed' }]);
    });

    test('in CI has no_output only once no further step has come', async () => {
      await save({ expect: 'commit' });
      await execute([], undefined, { ciUrl: 'https://ci.example/1' });
      expect([await timeline.kindsAt(MINUTE), await timeline.kindsAt(2 * MINUTE)]).toEqual([[], ['no_output']]);
    });

    test('holds every step of one CI attempt', async () => {
      await execute([runCosting(1)], { exitCode: 2 }, { id: 'attempt' });
      await execute([runCosting(2)], { exitCode: 0 }, { id: 'attempt' });
      expect(await executions()).toMatchObject([{ id: 'attempt', status: 'failed', costUsd: 3 }]);
    });

    test('has only its own part of a session that it resumes', async () => {
      const { stream, id } = replay('2.1.358/delivers');
      await execute([unstamped(stream)], undefined, { job: 'first' });
      timeline.now += HOUR;
      await execute([runCosting(2, id)]);
      const [[first], [second]] = [await executions({ ...NIGHTLY, name: 'first' }), await executions()];
      expect([first.output.commits, first.output.pullRequests.length, second.output.commits, second.costUsd]).toEqual([
        1, 1, 0, 2,
      ]);
      const { groups } = await costReport(context.db, { groupBy: 'job', timeZone: 'UTC' });
      expect(groups).toMatchObject([
        { key: 'nightly', costUsd: 2 },
        { key: 'first', costUsd: first.costUsd },
      ]);
    });
  });

  describe('missed', () => {
    test('is one alert however many times are missed, and the next execution resolves it', async () => {
      await save({ cron: '0 * * * *', graceSeconds: 600 });
      expect(await timeline.kindsAt(70 * MINUTE - SECOND)).toEqual([]);
      expect(await said(70 * MINUTE)).toEqual([
        'The job was due at 2026-12-25 13:00 UTC, and had not started 10 min later',
      ]);
      await timeline.at(5 * HOUR);
      await begin([]);
      expect([await said(5 * HOUR + SECOND), (await timeline.alerts()).length]).toEqual([[], 1]);
    });

    test('counts an interval from the last start, and saving it again does not postpone it', async () => {
      await save({ everySeconds: 3600, graceSeconds: 0 });
      await timeline.at(30 * MINUTE);
      await execute([]);
      expect(await timeline.kindsAt(89 * MINUTE)).toEqual([]);
      await save({ everySeconds: 3600, graceSeconds: 0 });
      expect(await timeline.kindsAt(90 * MINUTE)).toEqual(['missed']);
    });

    test('passes over a time at which the server was down, and outlasts a later restart', async () => {
      await save({ cron: '0 13 * * *', graceSeconds: 600 });
      timeline.listeningSince = timeline.start + 2 * HOUR;
      expect([await timeline.kindsAt(2 * HOUR), await timeline.kindsAt(DAY + 2 * HOUR)]).toEqual([[], ['missed']]);
      timeline.listeningSince = timeline.now;
      await save({ cron: '0 13 * * *', graceSeconds: 600, expect: 'commit' });
      expect(await timeline.kindsAt(DAY + 3 * HOUR)).toEqual(['missed']);
    });

    test('ends when the job is paused or deleted, and counts again from when it is resumed', async () => {
      await save({ everySeconds: 3600, graceSeconds: 0 });
      await timeline.at(HOUR);
      await setPaused(context.db, NIGHTLY, true, time());
      expect(await timeline.kindsAt(DAY)).toEqual([]);
      await setPaused(context.db, NIGHTLY, false, time());
      expect([await timeline.kindsAt(DAY + HOUR - SECOND), await timeline.kindsAt(DAY + HOUR)]).toEqual([
        [],
        ['missed'],
      ]);
      await deleteJob(context.db, NIGHTLY);
      expect([await timeline.kindsAt(2 * DAY), await jobs()]).toEqual([[], []]);
    });

    test('can be silenced for one job', async () => {
      for (const name of ['nightly', 'other']) await save({ everySeconds: 60, graceSeconds: 0 }, { ...NIGHTLY, name });
      await createSilence(context.db, { job: 'other', seconds: 3600 }, timeline.now);
      await timeline.at(MINUTE);
      expect([await timeline.alerts({ job: 'nightly' }), await timeline.alerts({ job: 'other' })]).toMatchObject([
        [{ silenced: false }],
        [{ silenced: true }],
      ]);
    });
  });

  test('no_output lasts from an execution without a commit until one with', async () => {
    await save({ expect: 'commit' });
    await execute([runCosting(1)]);
    expect(await said(MINUTE)).toEqual(['The job succeeded without a commit']);
    await execute([unstamped(replay('2.1.358/delivers').stream)]);
    expect(await said(2 * MINUTE)).toEqual([]);
  });

  test('no_output waits for a session’s pending events', async () => {
    await save({ expect: 'commit' });
    await execute([runCosting(1)]);
    await context.db.update(sessions).set({ refoldAt: timeline.now + HOUR });
    expect(await said(MINUTE)).toEqual([]);
    await context.db.update(sessions).set({ refoldAt: null });
    expect(await said(2 * MINUTE)).toEqual(['The job succeeded without a commit']);
  });

  test('regressed says how the job compares with its own history', async () => {
    for (const dollars of [...Array(10).fill(1), 3, 3, 3]) await execute([runCosting(dollars)]);
    expect(await said(HOUR)).toEqual(['The job’s last 3 executions cost about $3.00 each; the usual is $1.00']);
    await timeline.setRule('regressed', { factor: 4 });
    expect((await jobs())[0].state).toBe('succeeded');
  });

  test('the weekly digest names the jobs that failed or regressed', async () => {
    for (const dollars of [...Array(10).fill(1), 3, 3, 3]) await execute([runCosting(dollars)]);
    for (const exitCode of [0, 1]) await execute([runCosting(1)], { exitCode }, { job: 'flaky' });
    await execute([], undefined, { job: 'sound' });
    const { sections } = await loadDigest(
      context.db,
      { at: timeline.now + 7 * DAY, timeZone: 'UTC', projects: [] },
      '',
    );
    expect(sections.find(({ name }) => name === 'jobs').lines).toEqual([
      '3 ran, 1 failed at least once, 1 regressed',
      'flaky in shop: 1 of 2 executions failed',
      'nightly in shop: regressed',
    ]);
  });

  describe('a loop with no job', () => {
    const failingCall = (id) => [call(id, 'Bash', { command: 'make' }), toolResult(id, 'No', { isError: true })];

    test('is a runaway by the sum of its runs', async () => {
      await timeline.setRule('runaway', { sessionUsd: 0.5 });
      const end = await begin(
        [0.2, 0.2, 0.2].map((dollars) => runCosting(dollars)),
        { job: undefined },
      );
      expect(await said(MINUTE)).toEqual(['The execution of 3 runs has spent $0.600; its limit is $0.500']);
      await end();
      await timeline.at(2 * MINUTE);
      expect([await said(3 * MINUTE), await jobs()]).toEqual([[], []]);
    });

    test('is looping if its runs keep ending on the same failing call', async () => {
      const run = () =>
        inSession(nextUuid(), [init(), ...failingCall(nextUuid()), ...failingCall(nextUuid()), result()]);
      await begin([run(), run()], { job: undefined });
      await begin([run(), run(), run()], { job: undefined });
      expect(await said(MINUTE)).toEqual([
        'Bash has failed 6 times in a row with the same input, over 3 runs of one execution',
      ]);
    });

    test('is looping if five runs in a row fail', async () => {
      await begin(
        Array.from({ length: 5 }, () => runCosting(0.01, nextUuid(), { is_error: true })),
        { job: undefined },
      );
      expect(await timeline.kindsAt(MINUTE)).toEqual(['failed', 'looping']);
    });
  });

  describe('a project’s jobs', () => {
    const places = async () =>
      (await jobs()).map(({ project, recent, everySeconds }) => [project, recent.length, everySeconds]);

    test('follow its rename, with their schedule and their open alert', async () => {
      await save({ everySeconds: 60, graceSeconds: 0 });
      await execute([runCosting(1)]);
      const [{ id }] = await timeline.at(HOUR);
      await renameProject(context.db, { from: 'shop', to: 'store' });
      expect(await timeline.at(HOUR + SECOND)).toMatchObject([{ id, projects: ['store'] }]);
      await execute([runCosting(1)]);
      expect(await places()).toEqual([['store', 2, 60]]);
    });

    test('merge with those of the same name, and part again', async () => {
      await save({ everySeconds: 60 });
      for (const project of ['shop', 'old', 'old']) await execute([runCosting(1)], undefined, { project });
      await renameProject(context.db, { from: 'old', to: 'shop' });
      expect(await places()).toEqual([['shop', 3, 60]]);
      await undoRename(context.db, 'old');
      expect(await places()).toEqual([
        ['old', 2, null],
        ['shop', 1, 60],
      ]);
    });

    test('get their own schedules back at a split, also those that have never run', async () => {
      for (const project of ['shop', 'old']) await timeline.finishedRun(runCosting(1), { project });
      await save({ everySeconds: 60 });
      await save({ everySeconds: 90 }, { project: 'old', name: 'nightly' });
      await save({ everySeconds: 120 }, { project: 'old', name: 'weekly' });
      const before = await places();
      await renameProject(context.db, { from: 'old', to: 'shop' });
      await undoRename(context.db, 'old');
      expect(await places()).toEqual(before);
    });
  });
});
