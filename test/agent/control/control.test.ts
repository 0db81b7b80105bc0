import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { beforeAll, describe, expect, test } from 'vitest';
import { nextUuid } from '../../support/ids';
import { canUseTool, hookInput, init, inSession, prompt, reply, result } from '../../support/messages';
import { hostWith, startServerOnAnyDatabase } from '../../support/processes';
import { listening } from '../../support/receiver';

let server;
beforeAll(async () => {
  server = await startServerOnAnyDatabase();
});

const TAKES_INPUT = ['sh', '-c', 'cat', '--input-format', 'stream-json'];

async function begin(flags, command = ['cat']) {
  const id = nextUuid();
  const agent = server.host()('run', ...flags, '--', ...command);
  agent.write([init({ session_id: id })]);
  await server.becomes(id, 'running');
  const send = (json) => server.request(`/api/v1/sessions/${id}/commands`, { method: 'POST', json });
  const states = async () => (await server.api(`/sessions/${id}/commands`)).items.map(({ state }) => state);
  return { id, agent, send, states };
}

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return !fs.readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
  } catch (error) {
    return error.code === 'ENOENT' && !fs.existsSync('/proc');
  }
}

describe('from the dashboard', () => {
  test('a run that did not allow it takes nothing, and one with no stream-json input takes only a stop', async () => {
    const [closed, open] = await Promise.all([begin([]), begin(['--allow-control'])]);
    const refusals = [
      await closed.send({ type: 'stop' }),
      await open.send({ type: 'interrupt' }),
      await open.send({ type: 'message' }),
    ];
    expect(
      await Promise.all(refusals.map(async (response) => [response.status, (await response.json()).error.message])),
    ).toEqual([
      [409, expect.stringContaining('--allow-control')],
      [409, expect.stringContaining('--input-format')],
      [400, expect.stringContaining('text')],
    ]);
  });

  test('a stop ends what ignores SIGINT and SIGTERM, with its children and their orphans, and no other run', async () => {
    const stubborn = [
      'sh',
      '-c',
      'trap "" INT TERM; sleep 600 & echo "child $!" >&2; (sleep 600 & echo "orphan $!" >&2); cat',
    ];
    const [run, other] = await Promise.all([begin(['--allow-control'], stubborn), begin(['--allow-control'])]);
    const started = run.agent
      .stderr()
      .match(/(?<=child |orphan )\d+/g)
      .map(Number);
    expect(started.map(isAlive)).toEqual([true, true]);
    expect((await run.send({ type: 'stop' })).status).toBe(202);
    expect(await run.agent.exited).toMatchObject({
      signal: 'SIGKILL',
      stderr: expect.stringContaining('as asked from the dashboard'),
    });
    expect([...started.map(isAlive), other.agent.child.exitCode]).toEqual([false, false, null]);
    expect((await server.becomes(run.id, 'interrupted')).reason).toBe('Stopped from the dashboard');
    expect((await server.api(`/sessions/${run.id}/commands`)).items).toMatchObject([
      { state: 'done', sentBy: expect.stringMatching(/admin/i) },
    ]);
    expect((await run.send({ type: 'stop' })).status).toBe(409);
  });

  test('a message goes between the caller’s lines, never into one', async () => {
    const { agent, send, states } = await begin(['--allow-control'], TAKES_INPUT);
    agent.child.stdin.write('{"first half":');
    await send({ type: 'new_topic', text: 'Two\n"lines"' });
    await send({ type: 'interrupt' });
    await expect.poll(states).toEqual(['done', 'done']);
    const { stdout } = await agent.finish('"second half"}');
    expect(
      stdout
        .split('\n')
        .slice(1)
        .map((line) => JSON.parse(line)),
    ).toMatchObject([
      { type: 'user', message: { content: '/clear' } },
      { type: 'user', message: { content: 'Two\n"lines"' } },
      { type: 'control_request', request: { subtype: 'interrupt' } },
      { 'first half': 'second half' },
    ]);
  });

  test('the prompt of a new topic, and a message behind it, are stored in the new session only', async () => {
    const { id, agent, send, states } = await begin(
      ['--allow-control'],
      ['sh', '-c', `grep --line-buffered -v '"role":"user"'`, '--input-format=stream-json'],
    );
    await send({ type: 'new_topic', text: 'Feed the quokka' });
    await send({ type: 'message', text: 'And the wombat' });
    await expect.poll(states).toEqual(['done', 'done']);
    const next = nextUuid();
    await agent.finish([
      ...inSession(id, [reply(), result()]),
      ...inSession(next, [init(), result(), init(), reply(), result()]),
    ]);
    expect((await server.becomes(next, 'succeeded')).title).toBe('Feed the quokka');
    const wordsIn = async (session) =>
      JSON.stringify(await server.api(`/sessions/${session}/events`)).match(/quokka|wombat/g);
    expect([await wordsIn(id), await wordsIn(next)]).toEqual([null, ['quokka', 'wombat']]);
  });

  test('a message after the caller has closed the input says so', async () => {
    const { agent, send, states } = await begin(
      ['--allow-control'],
      ['sh', '-c', 'cat; echo closed; sleep 600', '--input-format=stream-json'],
    );
    agent.finish();
    await expect.poll(agent.stdout).toContain('closed');
    await send({ type: 'message', text: 'Hello' });
    await expect.poll(states).toEqual(['input_closed']);
    expect((await send({ type: 'message', text: 'Again' })).status).toBe(409);
  });

  test('the caller’s own prompts are recorded, and the first names the session', async () => {
    const { id, agent } = await begin(
      ['--allow-control'],
      ['sh', '-c', 'head -n 1; cat > /dev/null', '--input-format=stream-json'],
    );
    await agent.finish([prompt('Fix the build')]);
    expect((await server.api(`/sessions/${id}`)).title).toBe('Fix the build');
  });
});

describe('whatever a server says', () => {
  async function runUnder(commands, ...args) {
    const paths = [];
    const url = `http://127.0.0.1:${await listening(
      http.createServer((request, response) => {
        paths.push(request.url);
        request
          .resume()
          .on('end', () =>
            response.end(JSON.stringify({ accepted: 0, rejected: [], atRest: [], heldMs: 0, commands })),
          );
      }),
    )}`;
    const agent = hostWith({ RUNVIGIL_URL: url, RUNVIGIL_TOKEN: 'token' })('run', ...args);
    agent.write([init()]);
    const count = (name) => () => paths.filter((path) => path.endsWith(name)).length;
    return { agent, polls: count('control'), batches: count('ingest') };
  }
  const valid = { validForMs: 60_000 };

  test('a run without the flag never asks for commands', async () => {
    const { agent, polls, batches } = await runUnder([{ ...valid, id: 'a', type: 'stop' }], '--', 'cat');
    await expect.poll(batches).toBeGreaterThan(0);
    expect([(await agent.finish()).code, polls()]).toEqual([0, 0]);
  });

  test('a command is obeyed once, and not at all if it is unknown or has expired', async () => {
    const commands = [
      { ...valid, id: 'a', type: 'message', text: 'Once' },
      { id: 'b', type: 'stop', validForMs: -1 },
      { ...valid, id: 'c', type: 'shell', text: 'ls' },
    ];
    const { agent, polls } = await runUnder(commands, '--allow-control', '--', ...TAKES_INPUT);
    await expect.poll(polls).toBeGreaterThan(2);
    const { code, stdout } = await agent.finish();
    expect([code, stdout.match(/Once|"ls"/g)]).toEqual([0, ['Once']]);
  });

  test('nothing is written to a command that does not take stream-json input', async () => {
    const { agent, polls } = await runUnder(
      [{ ...valid, id: 'a', type: 'message', text: 'Unasked' }],
      '--allow-control',
      '--',
      'cat',
    );
    await expect.poll(polls).toBeGreaterThan(1);
    expect((await agent.finish()).stdout).not.toContain('Unasked');
  });
});

describe('a whole execution', () => {
  const runCosting = (dollars, session_id = nextUuid()) => [
    init({ session_id }),
    reply({ session_id, used: { input: dollars * 250_000, output: 0 } }),
    result({ session_id, total_cost_usd: dollars }),
  ];
  const latest = async (project) => (await server.api(`/projects/${project}/jobs/loop/executions`)).items[0];

  test('ends at a stop, although its run handles SIGINT and its script would start the next', async () => {
    const run = `process.on('SIGINT', () => process.exit(0)); console.error('a run began'); setInterval(() => {}, 1000)`;
    const loop = ['bash', '-c', 'while :; do "$0" -e "$1"; done', process.execPath, run];
    const agent = server.host()('run', '--project', 'stopped', '--job', 'loop', '--allow-control', '--', ...loop);
    await expect.poll(agent.stderr).toContain('a run began');
    await expect.poll(() => latest('stopped')).toMatchObject({ status: 'running' });
    await server.api(`/executions/${(await latest('stopped')).id}/commands`, {
      method: 'POST',
      json: { type: 'stop' },
    });
    expect((await agent.exited).stderr.match(/a run began/g)).toHaveLength(1);
    expect(await latest('stopped')).toMatchObject({
      status: 'interrupted',
      reason: 'It was stopped from the dashboard',
    });
  });

  test('is stopped by --max-cost in the middle of the run that passes the limit', async () => {
    const [first, second] = [nextUuid(), nextUuid()];
    const agent = server.host()('run', '--project', 'capped', '--job', 'loop', '--max-cost', '1.5', '--', 'cat');
    agent.write([...runCosting(1, first), ...runCosting(1, second).slice(0, -1)]);
    expect(await agent.exited).toMatchObject({ code: 124, stderr: expect.stringContaining('spent $2.00') });
    await server.becomes(first, 'succeeded');
    expect((await server.becomes(second, 'interrupted')).reason).toBe('Stopped by `--max-cost`, after more than $1.50');
    expect(await latest('capped')).toMatchObject({ status: 'failed', reason: 'It was stopped by `--max-cost`' });
  });

  test('is stopped by --max-cost with no server', async () => {
    const agent = hostWith({})('run', '--max-cost', '1.5', '--', 'cat');
    agent.write([...runCosting(1), ...runCosting(1)]);
    expect((await agent.exited).code).toBe(124);
  });

  test('does not start once a hard budget is used up', async () => {
    const start = (...command) => server.host()('run', '--project', 'spent', '--job', 'loop', '--', ...command);
    const setBudget = (hard) => server.api('/projects/spent/budget', { method: 'PUT', json: { monthlyUsd: 1, hard } });
    const spender = start('head', '-n', '3');
    spender.write(runCosting(2));
    await spender.exited;
    await setBudget(false);
    expect((await start('true').exited).code).toBe(0);
    await setBudget(true);
    expect(await start('echo', 'started').exited).toMatchObject({
      code: 75,
      stdout: '',
      stderr: expect.stringContaining('used up its monthly budget of $1.00'),
    });
    expect(await latest('spent')).toMatchObject({ status: 'failed', reason: expect.stringContaining('budget') });
  });
});

describe('the time limits', () => {
  test('--max-silence stops a run that sends only heartbeats, says why, and raises an alert', async () => {
    const heartbeats = `head -n 1; while :; do echo '{"type":"tool_progress","heartbeat":true}'; sleep 0.2; done`;
    const id = nextUuid();
    const agent = server.host()('run', '--max-silence', '2s', '--', 'sh', '-c', heartbeats);
    agent.write([init({ session_id: id })]);
    expect(await agent.exited).toMatchObject({
      code: 124,
      stderr: expect.stringContaining('silent for 2 s (--max-silence)'),
    });
    expect((await server.becomes(id, 'interrupted')).reason).toBe(
      'Stopped by `--max-silence`, after 2 s with no progress',
    );
    await expect
      .poll(async () => (await server.api(`/alerts?session=${id}`)).items)
      .toMatchObject([{ kind: 'failed' }]);
  });

  test('--max-duration needs no server, and a run that waits for input is not silent', async () => {
    const agent = hostWith({})('run', '--max-silence', '2s', '--max-duration', '4s', '--', ...TAKES_INPUT);
    agent.write([init(), result()]);
    expect(await agent.exited).toMatchObject({
      code: 124,
      stderr: expect.stringContaining('run for 4 s (--max-duration)'),
    });
  });

  test('--max-silence stops a run that was sent a prompt and never begins its turn', async () => {
    const agent = hostWith({})(
      'run',
      '--max-silence',
      '1s',
      '--',
      'sh',
      '-c',
      'cat > /dev/null',
      '--input-format=stream-json',
    );
    agent.write([prompt('Go')]);
    expect((await agent.exited).code).toBe(124);
  });
});

describe('answers', () => {
  const MAKE = { command: 'make' };
  const commands = (id) => `/api/v1/sessions/${id}/commands`;

  async function waitingFor(id) {
    await expect.poll(async () => (await server.api(`/sessions/${id}`)).waiting?.answerable).toBe(true);
    const { waiting } = await server.api(`/sessions/${id}`);
    const send = async (body, token) =>
      (await server.request(commands(id), { method: 'POST', json: { request: waiting.id, ...body }, token })).status;
    return { waiting, send };
  }

  async function hook(host = server.host(), ...flags) {
    const id = nextUuid();
    const exited = host('hook', ...flags).finish(hookInput(id, 'Bash', MAKE));
    return { id, exited, ...(await waitingFor(id)) };
  }

  test('only someone who may control runs can allow a request, cannot change its input, and is in the audit log', async () => {
    const { id, waiting, send, exited } = await hook();
    const reader = await server.api('/tokens', { method: 'POST', json: { name: 'reader', scope: 'read' } });
    expect([
      await send({ type: 'allow' }, reader.token),
      await send({ type: 'allow' }, server.token),
      await send({ type: 'allow', updatedInput: { command: 'reboot' } }),
      await send({ type: 'allow', request: nextUuid() }),
      await send({ type: 'allow' }),
      await send({ type: 'deny' }),
    ]).toEqual([403, 403, 400, 409, 202, 409]);
    expect(JSON.parse((await exited).stdout).hookSpecificOutput).toEqual({
      hookEventName: 'PermissionRequest',
      decision: { behavior: 'allow', updatedInput: MAKE },
    });
    expect((await server.api('/audit')).items.filter(({ subject }) => subject === id)).toMatchObject([
      { action: 'command.send', details: { type: 'allow', request: waiting.id } },
    ]);
  });

  test('run --allow-approvals says what leaves the host, answers on stdin, and leaves a request that its caller answers', async () => {
    const { id, agent } = await begin(['--allow-approvals', '--content', 'none'], TAKES_INPUT);
    agent.write([canUseTool('r1', 'Bash', MAKE)]);
    const { send } = await waitingFor(id);
    expect(await server.api(`/sessions/${id}`)).toMatchObject({ request: { input: MAKE }, commands: [] });
    await send({ type: 'deny', text: 'Not now' });
    await expect.poll(agent.stdout).toContain('"request_id":"r1","response":{"behavior":"deny","message":"Not now"}');
    await server.becomes(id, 'running');

    agent.write([canUseTool('r2', 'Bash', { command: 'make install' })]);
    await waitingFor(id);
    agent.write([{ type: 'control_response', response: { request_id: 'r2' } }]);
    await server.becomes(id, 'running');
    expect((await agent.finish()).stderr).toContain('even with `--content none`');
  });

  test('when the terminal answers first, the hook exits without a decision and the request leaves', async () => {
    const [host, id] = [server.host(), nextUuid()];
    const say = (state) =>
      fs.writeFileSync(`${host.home}/.claude/sessions/1.json`, JSON.stringify({ pid: 1, sessionId: id, ...state }));
    fs.mkdirSync(`${host.home}/.claude/sessions`, { recursive: true });
    say({ status: 'waiting', waitingFor: 'permission prompt' });
    const exited = host('hook').finish(hookInput(id, 'Bash', MAKE));
    await waitingFor(id);
    say({ status: 'busy' });
    expect(await exited).toMatchObject({ code: 0, stdout: '' });
    await server.becomes(id, 'idle');
  });

  test('the hook gives up on a server that never replies', async () => {
    const RUNVIGIL_URL = `http://127.0.0.1:${await listening(http.createServer(() => {}))}`;
    const exited = hostWith({ RUNVIGIL_URL, RUNVIGIL_TOKEN: 'any' })('hook').finish(hookInput('s1', 'Bash', MAKE));
    expect(await exited).toMatchObject({ code: 0, stdout: '' });
  });

  test.each([
    ['nobody answers in time', () => server.host()('hook', '--max-wait', '1s')],
    ['no server is set up', () => hostWith({})('hook')],
    ['the token is refused', () => server.host({ RUNVIGIL_TOKEN: 'wrong' })('hook')],
  ])('the hook decides nothing and exits 0 when %s', async (_what, start) => {
    expect(await start().finish(hookInput(nextUuid(), 'Bash', MAKE))).toMatchObject({ code: 0, stdout: '' });
  });

  test.each(['', '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{}}'])(
    'the hook does nothing with the input %j',
    async (input) => {
      expect(await server.host()('hook').finish(input)).toMatchObject({ code: 0, stdout: '', stderr: '' });
    },
  );

  test.each([
    ['for another request', { request: 'another' }, false],
    ['that has expired', { validForMs: 0 }, false],
    ['with an input of its own', { updatedInput: { command: 'reboot' }, text: 'reboot' }, true],
  ])('an answer %s never runs anything that was not asked', async (_what, fields, isAllowed) => {
    const impostor = http.createServer(async (request, response) => {
      if (request.url.endsWith('/ingest')) return response.end('{"accepted":1,"rejected":[],"atRest":[]}');
      const command = {
        id: 'c1',
        type: 'allow',
        request: (await json(request)).sourceId,
        validForMs: 60_000,
        ...fields,
      };
      response.end(JSON.stringify({ commands: [command], heldMs: 0 }));
    });
    const host = hostWith({ RUNVIGIL_URL: `http://127.0.0.1:${await listening(impostor)}`, RUNVIGIL_TOKEN: 'any' });
    const { stdout } = await host('hook').finish(hookInput('s1', 'Bash', MAKE));
    expect(stdout && JSON.parse(stdout).hookSpecificOutput.decision).toEqual(
      isAllowed ? { behavior: 'allow', updatedInput: MAKE } : '',
    );
  });
});
