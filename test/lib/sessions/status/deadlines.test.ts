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
  momentAt,
  SECOND,
  sourceOf,
  T0,
  viewAt,
} from '../../../support/feed';
import { call, init, prompt, rateLimit, reply, result, row, system, toolResult } from '../../../support/messages';

const inSubagent = { parent_tool_use_id: 'agent' };

onBothDatabases((context) => {
  /** The session `elapsed` after the start, once the server's own review has run. */
  async function after(elapsed, listeningSince) {
    await reviewDueSessions(context.db, momentAt(T0 + elapsed, listeningSince));
    return loadSession(context.db, 's1', viewAt(T0 + elapsed));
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

  test('a command that is sent to a hung run is not its progress', async () => {
    const run = await begin([init()]);
    await run.note({ kind: 'control', action: 'interrupt', outcome: 'done', commandId: 'c1' }, T0 + 5 * MINUTE);
    expect((await heardAfter(run, 6 * MINUTE)).status).toBe('stuck');
  });

  test.each([
    ['a silent model', [], 6, 'The model has been silent for 6 min; its limit is 6 min'],
    ['Bash', [call('t1', 'Bash', { command: 'make' })], 3, 'Bash `make` has run 3 min; its limit is 3 min'],
    [
      'Bash with its own timeout',
      [call('t1', 'Bash', { command: 'npm test', timeout: 9 * MINUTE })],
      10,
      /^Bash `npm test` has run 10 min/,
    ],
    [
      'a short call queued behind a long one',
      [call('t1', 'Bash', { timeout: 9 * MINUTE }), call('t2', 'Bash')],
      10,
      /^Bash has run/,
    ],
    ['an MCP call', [call('t1', 'mcp__tickets__find')], 5, /^mcp__tickets__find has run 5 min/],
    ['a silent subagent', [call('agent', 'Agent')], 10, /^A subagent or task has been silent/],
    [
      'a background subagent after the result',
      [system('task_started', { task_id: 'a', task_type: 'local_agent' }), result()],
      10,
      /^A subagent/,
    ],
    ['a subagent’s own call', [call('agent', 'Agent'), call('t1', 'Bash', {}, inSubagent)], 3, /^Bash has run 3 min/],
    [
      'a retry with its delay',
      [system('api_retry', { attempt: 1, retry_delay_ms: 2 * MINUTE })],
      8,
      /its limit is 8 min$/,
    ],
  ])('%s is stuck at its deadline, and not a second before', async (_what, messages, minutes, reason) => {
    const run = await begin([init(), ...messages]);
    expect((await heardAfter(run, minutes * MINUTE - SECOND)).status).not.toBe('stuck');
    const session = await after(minutes * MINUTE);
    expect(session.status).toBe('stuck');
    expect(session.reason).toMatch(reason);
  });

  test('progress ends being stuck', async () => {
    const run = await begin([init()]);
    expect((await heardAfter(run, 7 * MINUTE)).status).toBe('stuck');
    await run.write([system('thinking_tokens')], T0 + 7 * MINUTE);
    expect((await after(7 * MINUTE)).status).toBe('running');
  });

  test('a tool’s heartbeats do not reset its age', async () => {
    const run = await begin([init(), call('t1', 'Bash')]);
    await run.write(
      [{ type: 'tool_progress', heartbeat: true, parent_tool_use_id: 't1', session_id: 's1' }],
      T0 + 170 * SECOND,
    );
    expect((await after(3 * MINUTE)).status).toBe('stuck');
  });

  test('a transcript that grows counts as life in a silent stream', async () => {
    const run = await begin([init()]);
    await liveSource(context.db, { kind: 'file' }).write([row(reply(), 'sdk-cli')], T0 + 5 * MINUTE);
    expect((await heardAfter(run, 10 * MINUTE)).status).toBe('running');
  });

  test('a retry shows its attempt, and ends at the next sign of progress', async () => {
    const run = await begin([
      init(),
      system('api_retry', {
        attempt: 2,
        max_retries: 10,
        retry_delay_ms: 8000.4,
        error_status: 529,
        error: 'rate_limit',
      }),
    ]);
    expect(await after(3 * SECOND)).toMatchObject({
      status: 'retrying',
      reason: 'The API is overloaded (HTTP 529). Retry 2 of 10 in 5 s',
    });
    await run.write([reply()], T0 + 9 * SECOND);
    expect((await after(9 * SECOND)).status).toBe('running');
  });

  test('a run that waits for its usage limit to reset is not stuck until after the reset', async () => {
    const run = await begin([
      init(),
      rateLimit({ status: 'rejected', rateLimitType: 'seven_day', resetsAt: (T0 + 2 * HOUR) / 1000 }),
    ]);
    expect(await heardAfter(run, HOUR)).toMatchObject({
      status: 'rate_limited',
      reason: 'The weekly usage limit was reached; it resets in 1 h',
    });
    expect((await heardAfter(run, 2 * HOUR + 6 * MINUTE)).status).toBe('stuck');
  });

  test('no deadline fires while the source is still catching up', async () => {
    const run = await begin([init()]);
    await run.beat(T0 + 7 * MINUTE, { currentAt: T0 + MINUTE });
    expect((await after(7 * MINUTE)).status).toBe('running');
    await run.beat(T0 + 7 * MINUTE + SECOND);
    expect((await after(7 * MINUTE + 5 * SECOND)).status).toBe('stuck');
  });

  test('a host whose clock is hours wrong is judged by the age of its events', async () => {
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

  test('a file that is stuck for a day is lost', async () => {
    const log = await begin([init()], { kind: 'file' });
    expect((await heardAfter(log, 24 * HOUR - SECOND)).status).toBe('stuck');
    expect((await after(24 * HOUR)).status).toBe('lost');
  });

  test('an interactive session is never stuck, and leaves the live list after half an hour at rest', async () => {
    const transcript = await begin([row(prompt('Deploy')), row(call('t1', 'Bash'))], { kind: 'file' });
    expect(await heardAfter(transcript, 29 * MINUTE)).toMatchObject({ status: 'running', live: true });
    expect(await after(30 * MINUTE)).toMatchObject({ status: 'idle', live: false });
  });

  test('a skill that runs a subagent is not stuck while that subagent works', async () => {
    const run = await begin([init(), call('agent', 'Skill')]);
    await run.write([reply(inSubagent)], T0 + 9 * MINUTE);
    expect((await heardAfter(run, 12 * MINUTE)).status).toBe('running');
  });

  test('a session that a person takes over is no longer held to deadlines', async () => {
    const transcript = await begin([row(prompt('Deploy'), 'sdk-cli'), row(prompt('Go on')), row(call('t1', 'Bash'))], {
      kind: 'file',
    });
    expect((await heardAfter(transcript, 10 * MINUTE)).status).toBe('running');
  });

  test('a run that takes input is rate limited between turns until the reset, and then idle', async () => {
    const blocked = [
      init(),
      rateLimit({ status: 'rejected', resetsAt: (T0 + HOUR) / 1000 }),
      result({ is_error: true }),
    ];
    const run = await begin(blocked, { takesInput: true });
    expect((await heardAfter(run, HOUR - SECOND)).status).toBe('rate_limited');
    expect((await after(HOUR)).status).toBe('idle');
  });
});
