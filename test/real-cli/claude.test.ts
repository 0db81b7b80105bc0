// Drives a copy of the real CLI, installed for the purpose, against a scripted API. It needs no account.

import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, onTestFailed, onTestFinished, test } from 'vitest';
import { buildEntryTree } from '@/app/(dashboard)/sessions/[id]/transcript/entries';
import { arityOf } from '@/lib/stream/cli-arguments';
import { CHECKED_CLI_VERSION } from '@/lib/stream/known';
import { npm } from '@/scripts/npm.js';
import { signIn } from '../support/browser';
import { nextUuid } from '../support/ids';
import { CLI, findProgram, ROOT } from '../support/paths';
import { start, startServer } from '../support/processes';
import { found, later, scratch } from '../support/scope';
import { say, scriptedApi, use } from './scripted-api';
import { unknownsIn } from './unknowns';

const VERSION = process.env.RUNVIGIL_TEST_CLI_VERSION ?? CHECKED_CLI_VERSION;
const INSTALLED = path.join(ROOT, 'node_modules/.cache', `claude-code-${VERSION}`);
const CLAUDE = path.join(INSTALLED, 'node_modules/.bin/claude');
const STREAM = ['--output-format', 'stream-json', '--verbose'];
const TOOLS = ['--permission-mode', 'default', '--allowedTools', 'Bash'];
const bash = (command) => use('Bash', { command, description: 'Run it' });

let server;
beforeAll(async () => {
  if (!fs.existsSync(CLAUDE))
    await npm(ROOT, 'install', '--prefix', INSTALLED, '--no-audit', `@anthropic-ai/claude-code@${VERSION}`);
  server = await startServer();
});

/** Every test ends with this check of all that the CLI wrote to its transcripts, and to a stream that `run` read. */
async function expectKnownProtocol(sessions, configFolder) {
  const events = [];
  for (const { id } of sessions) events.push(...(await server.api(`/sessions/${id}/events?limit=200`)).items);
  const unknowns = unknownsIn(events, configFolder);
  if (unknowns.length > 0)
    throw new Error(`Claude Code ${VERSION} wrote what Runvigil does not know:\n${unknowns.join('\n')}`);
}

/** A machine whose whole environment is made here. */
async function machine(script) {
  const api = await scriptedApi(script);
  const HOME = scratch();
  const project = path.basename(HOME);
  const env = {
    ...server.host({ HOME }).env,
    CLAUDE_CONFIG_DIR: path.join(HOME, 'claude'),
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  const runvigil = (...args) => start(process.execPath, [CLI, ...args], env);
  const sessions = async () => (await server.api(`/sessions?project=${project}`)).items;
  onTestFinished(async () => expectKnownProtocol(await sessions(), env.CLAUDE_CONFIG_DIR));
  return {
    api,
    env,
    runvigil,
    sessions,
    // In a script, `$0` is the CLI and `$@` sets its permissions, whose default differs between releases.
    script: (text, ...flags) => runvigil('run', ...flags, '--', 'sh', '-c', text, CLAUDE, ...TOOLS),
    bare: (...args) => start(CLAUDE, args, env),
    wrapped: (...args) => runvigil('run', '--', CLAUDE, ...args),
  };
}

test('the installed CLI is the version that was asked for', async () => {
  const { stdout } = await (await machine([])).bare('--version').finish();
  expect(stdout).toMatch(/^\d+\.\d+\.\d+$/.test(VERSION) ? `${VERSION} ` : /^\d/);
});

test('the agent knows which of the flags in the CLI’s help take a value', async () => {
  const { stdout } = await (await machine([])).bare('--help').finish();
  const options = stdout.slice(0, stdout.indexOf('\nCommands:'));
  const listed = [...options.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)(?: ([<[]\S+))?/gm)].flatMap(
    ([, names, value = '']) => {
      const arity = value.includes('...') ? 'list' : ({ '<': 'one', '[': 'optional' }[value[0]] ?? 'none');
      return names.split(', ').map((name) => ({ name, arity }));
    },
  );
  expect(listed).toContainEqual({ name: '--model', arity: 'one' });
  const wrong = listed.filter(({ name, arity }) => arityOf(name) !== arity);
  expect(wrong, 'Add these flags to lib/stream/cli-arguments.ts').toEqual([]);
});

test.each([[['-p', '--safe-mode', 'Go']], [['-p', '--restricted', 'Go']], [['--brief', 'Go']], [['Go']]])(
  'claude %j with piped output prints what it does without the agent, and is recorded with its prompt',
  async (args) => {
    const [wrapped, bare] = [await machine([[say('Done.')]]), await machine([[say('Done.')]])];
    const { stdout, stderr, code } = await bare.bare(...args, ...TOOLS).finish();
    expect(await wrapped.wrapped(...args, ...TOOLS).finish()).toMatchObject({ stdout, stderr, code });
    expect(await wrapped.sessions()).toMatchObject([{ status: 'succeeded', title: 'Go', tokens: wrapped.api.billed }]);
  },
);

test('a subcommand is left as it is, and leaves no session', async () => {
  const { wrapped, bare, sessions } = await machine([]);
  const { stdout, code } = await bare('mcp', 'list').finish();
  expect([await wrapped('mcp', 'list').finish(), await sessions()]).toMatchObject([{ stdout, code }, []]);
});

test('a script’s plain runs are recorded from their transcripts, with their subagents and all that was billed', async () => {
  const { api, script, sessions } = await machine([
    [use('Agent', { description: 'Look', prompt: 'Look', run_in_background: false })],
    [say('Found.')],
    [say('One.')],
    [say('Two.')],
    [say('Three.')],
    {
      status: 400,
      type: 'invalid_request_error',
      message: 'Your credit balance is too low to access the Anthropic API.',
    },
  ]);
  const text =
    'set -e; "$0" -p First "$@"; "$0" -p Second "$@" --continue; "$0" -p Third "$@" > /dev/null; "$0" -p Fourth "$@" || true';
  expect(await script(text, '--content', 'full').finish()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^One\.\nTwo\.\n.*balance/),
    stderr: '',
  });
  const all = await sessions();
  expect(Object.fromEntries(all.map(({ title, status }) => [title, status]))).toEqual({
    First: 'succeeded',
    Third: 'succeeded',
    Fourth: 'failed',
  });
  for (const [kind, billed] of Object.entries(api.billed))
    expect(all.reduce((sum, { tokens }) => sum + tokens[kind], 0)).toBe(billed);
});

test('a script’s run shows while it runs, is lost if it is killed, and another process’s run is not sent', async () => {
  const { api, script, bare, sessions } = await machine(['hang', 'hang', [say('Mine.')]]);
  const agent = script(
    '"$0" -p One "$@" < /dev/null & a=$!; read l; CLAUDE_CONFIG_DIR=own "$0" -p Two "$@" < /dev/null & read l; kill -9 $a $!',
  );
  await expect.poll(sessions, { timeout: 60_000 }).toMatchObject([{ status: 'running' }]);
  await expect.poll(api.stepsLeft, { timeout: 60_000 }).toBe(2);
  agent.child.stdin.write('\n');
  await expect.poll(api.stepsLeft, { timeout: 60_000 }).toBe(1);
  expect((await bare('-p', 'Not the script’s').finish()).stdout).toBe('Mine.\n');
  await expect.poll(sessions, { timeout: 60_000 }).toHaveLength(2);
  await agent.finish('\n');
  expect(await sessions()).toMatchObject([{ status: 'lost' }, { status: 'lost' }]);
});

test('a script that resumes a session sends none of its earlier text', async () => {
  const { api, script, bare, sessions } = await machine([[say('Private answer.')], [say('Public answer.')]]);
  await bare('-p', 'Private prompt').finish();
  await script('"$0" -p "Public prompt" "$@" --continue', '--content', 'full').finish();
  const all = await sessions();
  expect(all).toMatchObject([{ status: 'succeeded', tokens: api.billed }]);
  const sent = JSON.stringify(await server.api(`/sessions/${all[0].id}/events`));
  expect([sent.includes('Private'), sent.includes('Public answer.')]).toEqual([false, true]);
});

test('a script that mixes plain and stream runs of one session counts each once', async () => {
  const { api, script, sessions } = await machine([[say('One.')], [say('Two.')]]);
  await script(`"$0" -p First "$@"; "$0" -p Second "$@" --continue ${STREAM.join(' ')}`).finish();
  expect(await sessions()).toMatchObject([{ status: 'succeeded', tokens: api.billed }]);
});

test('a run with a tool costs what the API billed, and its transcript is the same session', async () => {
  const { api, wrapped, runvigil, sessions, env } = await machine([
    [say('Looking.'), bash('echo from-the-tool')],
    [say('Done.')],
  ]);
  const { stdout, code } = await wrapped('-p', 'Look around', ...STREAM, ...TOOLS).finish();
  const reported = JSON.parse(stdout.trim().split('\n').at(-1)).total_cost_usd;
  await runvigil('import', path.join(env.CLAUDE_CONFIG_DIR, 'projects')).exited;

  const all = await sessions();
  expect([code, all]).toMatchObject([
    0,
    [{ status: 'succeeded', title: 'Look around', toolCalls: 1, tokens: api.billed, estimated: false }],
  ]);
  expect(all[0].costUsd).toBeCloseTo(reported, 8);
  expect(all[0].listCostUsd).toBeCloseTo(reported, 8);
  const { items } = await server.api(`/sessions/${all[0].id}/events`);
  expect(items.flatMap(({ content }) => content?.outputs ?? [])).toMatchObject([{ text: 'from-the-tool' }]);
});

test.each([
  ['an answer', [[say('First.'), bash('true')], [say('Two\nlines ✓')]], []],
  ['an answer that ends in a newline', [[say('Done.\n')]], []],
  ['an answer with --verbose', [[say('Done.')]], ['--verbose']],
  [
    'an API error',
    [
      {
        status: 400,
        type: 'invalid_request_error',
        message: 'Your credit balance is too low to access the Anthropic API.',
      },
    ],
    [],
  ],
  ['the limit of turns', [[bash('true')], [bash('true')], [bash('true')]], ['--max-turns', '1']],
  ['the budget', [[bash('true')], [bash('true')]], ['--max-budget-usd', '0.01']],
  [
    'structured output',
    [[use('StructuredOutput', { n: 1 })], [say('Done.')]],
    ['--json-schema', '{"type":"object","properties":{"n":{"type":"number"}}}'],
  ],
  ['a session that does not exist', [], ['--resume', '11111111-2222-4333-8444-555555555555']],
  ['an unknown flag', [], ['--no-such-flag']],
])('a plain claude -p prints and exits as it does without the agent, on %s', async (_what, script, flags) => {
  const outcomeOf = async (how) => {
    const { stdout, stderr, code } = await (await machine(script))[how]('-p', 'Go', ...flags, ...TOOLS).finish();
    return { stdout, stderr, code };
  };
  expect(await outcomeOf('wrapped')).toEqual(await outcomeOf('bare'));
});

test('a resumed run adds only its own turn', async () => {
  const { api, wrapped, sessions } = await machine([[say('One.')], [say('Two.')]]);
  await wrapped('-p', 'First').finish();
  await wrapped('-p', 'Second', '--continue').finish();
  const [{ id }] = await sessions();
  expect(await server.api(`/sessions/${id}`)).toMatchObject({
    tokens: api.billed,
    runs: [{ resumed: false }, { resumed: true }],
  });
});

test('one claude’s answer can be piped into another', async () => {
  const { env, sessions } = await machine([[say('Upstream.')], [say('Downstream.')]]);
  const script =
    '"$0" "$1" run -- "$2" -p One </dev/null | { read -r line; echo "$line" | "$0" "$1" run -- "$2" -p Two; }';
  expect((await start('sh', ['-c', script, process.execPath, CLI, CLAUDE], env).finish()).stdout).toBe('Downstream.\n');
  await expect.poll(sessions).toMatchObject([{ status: 'succeeded' }, { status: 'succeeded' }]);
});

test('a missing --verbose is named as the reason', async () => {
  const { wrapped, sessions } = await machine([]);
  expect((await wrapped('-p', 'Go', '--output-format', 'stream-json').finish()).code).toBe(1);
  expect(await sessions()).toMatchObject([{ status: 'failed', reason: expect.stringContaining('--verbose') }]);
});

test('an overloaded API shows as retrying', async () => {
  const { wrapped, sessions } = await machine([
    { status: 529, type: 'overloaded_error', message: 'Overloaded' },
    'hang',
  ]);
  const agent = wrapped('-p', 'Go');
  agent.finish();
  await expect
    .poll(sessions, { timeout: 60_000 })
    .toMatchObject([{ status: 'retrying', reason: expect.stringContaining('529') }]);
  await agent.kill();
});

test.each([
  ['SIGINT', 'interrupted'],
  ['SIGTERM', 'lost'],
])(
  '%s reaches the CLI, which then prints and exits as it does without the agent, and the run is %s',
  async (signal, status) => {
    const outcomeOf = async (how) => {
      const host = await machine(['hang']);
      const process = host[how]('-p', 'Go');
      process.finish();
      await expect.poll(host.api.stepsLeft, { timeout: 60_000 }).toBe(0);
      process.child.kill(signal);
      const { stdout, code } = await process.exited;
      return { printed: { stdout, code }, sessions: await host.sessions() };
    };
    const wrapped = await outcomeOf('wrapped');
    expect(wrapped.printed).toEqual((await outcomeOf('bare')).printed);
    expect(wrapped.sessions).toMatchObject([{ status }]);
  },
);

test('with stream-json input a run is idle between turns, and /clear begins a new session', async () => {
  const { wrapped, sessions } = await machine([[say('One.')], [say('Two.')]]);
  const turn = (content) => [{ type: 'user', message: { role: 'user', content } }];
  const agent = wrapped('-p', '--input-format', 'stream-json', ...STREAM);
  agent.write(turn('First'));
  await expect.poll(sessions, { timeout: 60_000 }).toMatchObject([{ status: 'idle', tokens: { output: 90 } }]);
  agent.write(turn('/clear'));
  await expect.poll(sessions, { timeout: 60_000 }).toMatchObject([{ status: 'idle' }, { status: 'succeeded' }]);
  await agent.finish(turn('Second'));
  expect(await sessions()).toMatchObject(Array(2).fill({ status: 'succeeded', tokens: { output: 90 } }));
});

describe.each([[[]], [['--replay-user-messages']]])('commands from the dashboard, with the flags %j', (flags) => {
  const slowly = { timeout: 60_000 };

  /** Starts a run whose first turn hangs, and then follows the script. */
  async function busyRun(script) {
    const { api, runvigil, sessions } = await machine(['hang', ...script]);
    const args = ['-p', '--input-format', 'stream-json', ...STREAM, ...TOOLS, ...flags];
    const agent = runvigil('run', '--allow-control', '--', CLAUDE, ...args);
    agent.write([{ type: 'user', message: { role: 'user', content: 'First' } }]);
    await expect.poll(api.stepsLeft, slowly).toBe(script.length);
    await expect.poll(sessions, slowly).toMatchObject([{ status: 'running', model: expect.any(String) }]);
    const commandsPath = async () => `/sessions/${(await sessions())[0].id}/commands`;
    return {
      api,
      agent,
      sessions,
      command: async (json) => server.api(await commandsPath(), { method: 'POST', json }),
      states: async () => (await server.api(await commandsPath())).items.map(({ state }) => state),
    };
  }

  /** Returns the prompts that each session's page shows, newest session first. */
  const promptsOf = (sessions) =>
    Promise.all(
      sessions.map(async ({ id }) => {
        const { entries } = buildEntryTree((await server.api(`/sessions/${id}/events?limit=200`)).items, []);
        return entries.flatMap(({ type, text }) => (type === 'prompt' ? text : []));
      }),
    );

  test('interrupt a turn, send a message, start a new topic and stop the run', async () => {
    const { api, agent, sessions, command, states } = await busyRun([
      [say('Second answer.')],
      [say('Third answer.')],
      [bash('sleep 600')],
    ]);
    await command({ type: 'interrupt' });
    await expect.poll(sessions, slowly).toMatchObject([{ status: 'idle' }]);
    expect(agent.stdout()).toContain('"terminal_reason":"aborted');

    await command({ type: 'message', text: 'A "quoted"\nfollow-up' });
    await expect.poll(agent.stdout, slowly).toContain('Second answer.');
    expect(api.requests.at(-1)).toContain('A \\"quoted\\"\\nfollow-up');

    await command({ type: 'new_topic', text: 'Something else' });
    await expect.poll(sessions, slowly).toMatchObject([
      { status: 'idle', title: 'Something else', tokens: { output: 90 } },
      { status: 'succeeded', title: 'First' },
    ]);
    expect(['Something else', 'follow-up'].map((text) => api.requests.at(-1).includes(text))).toEqual([true, false]);

    await command({ type: 'message', text: 'Sleep' });
    await expect.poll(sessions, slowly).toMatchObject([{ activity: expect.stringContaining('sleep 600') }, {}]);
    await command({ type: 'stop' });
    await agent.exited;
    const all = await sessions();
    expect(all[0]).toMatchObject({ status: 'interrupted', reason: 'Stopped from the dashboard' });
    expect(await states()).toEqual(Array(5).fill('done'));
    expect(await promptsOf(all)).toEqual([
      ['Something else', 'Sleep'],
      ['First', 'A "quoted"\nfollow-up'],
    ]);
  });

  test('a message behind a queued topic belongs to the new session, and is gone when that is purged', async () => {
    const { api, agent, sessions, command, states } = await busyRun([[say('One.')], [say('Two.')]]);
    const [first, second] = [nextUuid(), nextUuid()].map((id) => `topic${id.replaceAll('-', '')}`);
    await command({ type: 'new_topic', text: first });
    await command({ type: 'message', text: second });
    await expect.poll(states, slowly).toEqual(['done', 'done']);
    await command({ type: 'interrupt' });
    await expect.poll(() => api.requests.at(-1), slowly).toContain(second);
    await agent.finish();

    const all = await sessions();
    expect(all).toMatchObject([{ status: 'succeeded', title: first }, { title: 'First' }]);
    expect(await promptsOf(all)).toEqual([[first, second], ['First']]);
    const matches = () =>
      Promise.all([first, second].map(async (q) => (await server.api(`/sessions?q=${q}`)).items.map(({ id }) => id)));
    expect(await matches()).toEqual([[all[0].id], [all[0].id]]);
    await server.request(`/api/v1/sessions/${all[0].id}/content`, { method: 'DELETE' });
    expect(await matches()).toEqual([[], []]);
  });
});

describe.skipIf(!found.chromium)('answers from the page', () => {
  const slowly = { timeout: 120_000 };
  const ASKS = ['--permission-mode', 'default'];
  const options = ['staging', 'production'].map((label) => ({ label, description: `Use ${label}` }));
  const question = () =>
    use('AskUserQuestion', {
      questions: [{ question: 'Which one?', header: 'Database', options, multiSelect: false }],
    });
  const madeIn = ({ HOME }) => fs.readdirSync(HOME).filter((name) => name.endsWith('.stamp'));

  /** Opens the machine's session on a phone, once it has a request that can be answered. */
  async function requestOf({ sessions }) {
    await expect.poll(sessions, slowly).toMatchObject([{ waiting: { answerable: true } }]);
    const page = await signIn(server, { viewport: { width: 390, height: 800 } });
    await page.goto(`/sessions/${(await sessions())[0].id}`);
    const panel = page.getByRole('region', { name: 'Request' });
    const click = (name) => panel.getByRole('button', { name }).click();
    const shows = (text) => panel.getByText(text).first().waitFor(slowly);
    return {
      shows,
      allow: (text, button = 'Allow once') => shows(text).then(() => click(button)),
      async deny(text, message) {
        await shows(text);
        await panel.getByLabel('Message with a denial').fill(message);
        await click('Deny');
      },
      async choose(label) {
        await panel.getByRole('radio', { name: label }).check(slowly);
        await click('Send the answer');
      },
    };
  }

  test('claude -p under --allow-approvals is allowed one command and denied another', async () => {
    const host = await machine([[bash('touch allowed.stamp')], [bash('touch denied.stamp')], [say('Done.')]]);
    const exited = host.runvigil('run', '--allow-approvals', '--', CLAUDE, '-p', 'Go', ...ASKS).finish();
    const request = await requestOf(host);
    await request.allow('touch allowed.stamp');
    await request.deny('touch denied.stamp', 'Not on production');
    expect([(await exited).stdout, madeIn(host.env)]).toEqual(['Done.\n', ['allowed.stamp']]);
    expect(host.api.requests.at(-1)).toContain('Not on production');
  });

  test('claude -p that asks its caller has its question answered', async () => {
    const host = await machine([[question()], [say('Done.')]]);
    const flags = ['--input-format', 'stream-json', '--permission-prompt-tool', 'stdio', ...STREAM, ...ASKS];
    const agent = host.runvigil('run', '--allow-approvals', '--', CLAUDE, '-p', ...flags);
    agent.write([{ type: 'user', message: { role: 'user', content: 'Go' } }]);
    await (await requestOf(host)).choose('production');
    await expect.poll(host.sessions, slowly).toMatchObject([{ status: 'idle' }]);
    expect(host.api.requests.at(-1)).toContain('\\"Which one?\\"=\\"production\\"');
    await agent.finish();
  });

  test.skipIf(!findProgram('tmux'))(
    'a terminal is allowed, denied and answered, can answer first, and ends with its process',
    async () => {
      const host = await machine([
        [bash('touch allowed.stamp')],
        [bash('touch denied.stamp')],
        [question()],
        [use('EnterPlanMode', {})],
        [use('ExitPlanMode', {})],
        [bash('touch local.stamp')],
        [bash('touch killed.stamp')],
      ]);
      const { HOME, CLAUDE_CONFIG_DIR } = host.env;
      const tmux = async (...args) =>
        (await start('tmux', ['-S', path.join(HOME, 'tmux'), ...args], host.env).finish()).stdout;
      const screen = () => tmux('capture-pane', '-p');
      await host.runvigil('hooks', 'install').finish();
      fs.writeFileSync(
        path.join(CLAUDE_CONFIG_DIR, '.claude.json'),
        JSON.stringify({
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: ['dummy'] },
          projects: { [HOME]: { hasTrustDialogAccepted: true } },
        }),
      );
      host.runvigil('watch');
      await tmux('new-session', '-d', '-x', '120', '-y', '40', CLAUDE, ...ASKS, 'Go');
      later(() => tmux('kill-server'));
      onTestFailed(async () => console.log(await screen()));

      const request = await requestOf(host);
      await request.allow('touch allowed.stamp');
      await request.deny('touch denied.stamp', 'Not on production');
      await request.choose('production');
      await request.allow('Approve this plan?', 'Approve');
      await request.shows('touch local.stamp');
      await expect.poll(screen, slowly).toMatch(/touch local\.stamp.*Do you want to proceed/s);
      await tmux('send-keys', 'Enter');
      await request.shows('touch killed.stamp');
      expect(madeIn(host.env).sort()).toEqual(['allowed.stamp', 'local.stamp']);
      expect(host.api.requests.at(-1)).toMatch(/Not on production.*Which one\?\\"=\\"production/);

      const sessionFiles = fs.readdirSync(path.join(CLAUDE_CONFIG_DIR, 'sessions'));
      const pid = Number(await tmux('display-message', '-p', '#{pane_pid}'));
      expect(sessionFiles).toContain(`${pid}.json`);
      process.kill(pid, 'SIGKILL');
      await expect.poll(host.sessions, { timeout: 30_000 }).toMatchObject([{ status: 'idle', live: false }]);
    },
  );
});
