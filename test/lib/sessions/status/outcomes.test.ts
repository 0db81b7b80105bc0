import { expect, test } from 'vitest';
import { loadSession } from '@/lib/views/sessions/detail';
import { onBothDatabases } from '../../../support/databases';
import { importFiles, liveSource, T0, viewAt } from '../../../support/feed';
import { call, init, result, system } from '../../../support/messages';
import { recording } from '../../../support/recordings';

onBothDatabases((context) => {
  const session = (id = 's1') => loadSession(context.db, id, viewAt(T0));

  test.each([
    ['tools', 'succeeded', null],
    ['retries', 'succeeded', null],
    ['subagent-background', 'succeeded', null],
    ['resume-after-kill', 'succeeded', null],
    ['credit-400', 'failed', 'Billing error (HTTP 400): Credit balance is too low'],
    ['max-turns', 'failed', 'Stopped at its limit of turns; raise `--max-turns` or narrow the task'],
    ['rate-limit-oauth', 'failed', 'The 5-hour usage limit was reached; it resets in 46 min'],
    ['sigint-stream', 'interrupted', 'Interrupted while the model was answering'],
  ])('the stream of %s ends as %s', async (name, status, reason) => {
    const { streams, id } = recording(`2.1.358/${name}`);
    await importFiles(context.db, streams);
    expect(await session(id)).toMatchObject({ status, reason, live: false });
  });

  test.each([
    ['2.1.358/tools', 'succeeded'],
    ['2.1.358/credit-400', 'failed'],
    ['2.1.358/sigint-stream', 'interrupted'],
    ['2.1.197/resume', 'succeeded'],
  ])('the transcript of %s alone ends as %s', async (name, status) => {
    const { transcripts, id } = recording(name);
    await importFiles(context.db, transcripts);
    expect((await session(id)).status).toBe(status);
  });

  test('an error subtype fails the run even where is_error is false', async () => {
    await importFiles(context.db, [[init(), result({ subtype: 'error_during_execution', errors: ['Disk full'] })]]);
    expect(await session()).toMatchObject({
      status: 'failed',
      reason: 'Ended in an error (error during execution): Disk full',
    });
  });

  test('a command killed in the middle of a turn is lost, and says how', async () => {
    const run = liveSource(context.db);
    await run.write([init(), call('t1', 'Bash')]);
    await run.end(T0, { signal: 'SIGKILL' });
    expect(await session()).toMatchObject({
      status: 'lost',
      estimated: true,
      reason: 'The command was killed by SIGKILL while Bash was running, with no result',
    });
  });

  test('a command that exits non-zero before any turn has failed', async () => {
    const run = liveSource(context.db);
    await run.write([system('hook_started', { hook_name: 'SessionStart:startup' })]);
    await run.end(T0, { code: 3 });
    expect(await session()).toMatchObject({
      status: 'failed',
      reason: 'The command exited with status 3 before any turn',
    });
  });

  test('a result ends a turn, not the session: later work reopens it', async () => {
    const run = liveSource(context.db);
    await run.write([init(), result({ num_turns: 0 })]);
    expect((await session()).status).toBe('succeeded');
    await run.write([init()]);
    expect((await session()).status).toBe('running');
  });

  test('a run that takes input is idle between turns, until it moves on or ends', async () => {
    const run = liveSource(context.db, { takesInput: true });
    await run.write([init(), result()]);
    expect(await session()).toMatchObject({ status: 'idle', live: true });
    await run.write([init({ session_id: 's2' }), result({ session_id: 's2' })]);
    expect([(await session()).status, (await session('s2')).status]).toEqual(['succeeded', 'idle']);
    await run.end();
    expect((await session('s2')).status).toBe('succeeded');
  });

  test('a background task keeps a session running after its result', async () => {
    const run = liveSource(context.db);
    await run.write([init(), system('task_started', { task_id: 'b1' }), result()]);
    expect(await session()).toMatchObject({ status: 'running', activity: 'Waiting for 1 background task' });
    await run.write([system('task_notification', { task_id: 'b1' })]);
    expect((await session()).status).toBe('succeeded');
  });
});
