import { expect, test } from 'vitest';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { loadSession } from '@/lib/views/sessions/detail';
import { onBothDatabases } from '../../../support/databases';
import {
  deliver,
  eventsOf,
  HOUR,
  liveSource,
  MINUTE,
  readContextAt,
  SECOND,
  serverTimeAt,
  sourceOf,
  T0,
} from '../../../support/feed';
import { call, init, result, toolResult } from '../../../support/messages';

onBothDatabases((context) => {
  /** The session `elapsed` after the start, once the server's own review has run. */
  async function after(elapsed, listeningSince) {
    await reviewDueSessions(context.db, serverTimeAt(T0 + elapsed, listeningSince));
    return loadSession(context.db, 's1', readContextAt(T0 + elapsed));
  }

  async function heardAfter(run, elapsed) {
    await run.beat(T0 + elapsed);
    return after(elapsed);
  }

  async function begin(messages, fields) {
    const run = liveSource(context.db, fields);
    await run.write(messages);
    return run;
  }

  test('a session is reviewed at its deadline, and its reason quotes the stored call', async () => {
    const run = await begin([init(), call('t1', 'Bash', { command: 'make' })]);
    expect((await heardAfter(run, 3 * MINUTE - SECOND)).status).toBe('running');
    expect(await after(3 * MINUTE)).toMatchObject({
      status: 'stuck',
      reason: 'Bash `make` has run 3 min; its limit is 3 min',
    });
  });

  test('no deadline fires while the source is still catching up', async () => {
    const run = await begin([init()]);
    await run.beat(T0 + 7 * MINUTE, { currentAt: T0 + MINUTE });
    expect((await after(7 * MINUTE)).status).toBe('running');
    await run.beat(T0 + 7 * MINUTE + SECOND);
    expect((await after(7 * MINUTE + 5 * SECOND)).status).toBe('stuck');
  });

  test('a host whose clock is hours wrong is held to the age of its events', async () => {
    const hostNow = T0 - 5 * HOUR;
    const source = sourceOf({ kind: 'child', ended: false, currentAt: hostNow });
    await deliver(context.db, [{ source, events: eventsOf([init()], { readAt: hostNow - MINUTE }) }], T0, hostNow);
    expect(await after(0)).toMatchObject({ status: 'running', activity: 'Waiting for the model, for 1 min' });
  });

  test('an unheard run says that its host is offline, is lost after five minutes, and comes back', async () => {
    const run = await begin([init(), call('t1', 'Bash')]);
    expect(await after(4 * MINUTE)).toMatchObject({
      status: 'running',
      activity: 'Its host has been offline for 4 min',
    });
    expect(await after(5 * MINUTE)).toMatchObject({
      status: 'lost',
      reason: expect.stringMatching(/fell silent 5 min ago/),
    });
    await run.write([toolResult('t1')], T0 + 6 * MINUTE);
    expect((await after(6 * MINUTE)).status).toBe('running');
  });

  test('the server’s own downtime loses no run', async () => {
    await begin([init()]);
    expect(await after(HOUR, T0 + HOUR - SECOND)).toMatchObject({
      status: 'running',
      activity: expect.stringMatching(/^Waiting for the model/),
    });
  });

  test('a killed command’s cost stays an estimate', async () => {
    const run = await begin([init(), call('t1', 'Bash')]);
    await run.end(T0, { signal: 'SIGKILL' });
    expect(await after(0)).toMatchObject({ status: 'lost', estimated: true });
  });

  test('a run that takes input is idle between turns, until it moves on or ends', async () => {
    const session = (id = 's1') => loadSession(context.db, id, readContextAt(T0));
    const run = liveSource(context.db, { takesInput: true });
    await run.write([init(), result()]);
    expect(await session()).toMatchObject({ status: 'idle', live: true });
    await run.write([init({ session_id: 's2' }), result({ session_id: 's2' })]);
    expect([(await session()).status, (await session('s2')).status]).toEqual(['succeeded', 'idle']);
    await run.end();
    expect((await session('s2')).status).toBe('succeeded');
  });
});
