import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { CLI, findProgram } from '../../support/paths';
import { executable, hostWith, start, startServerOnAnyDatabase } from '../../support/processes';
import { startReceiver } from '../../support/receiver';
import { halves, ndjson, replay } from '../../support/recordings';
import { scratch } from '../../support/scope';

let server;
beforeAll(async () => {
  server = await startServerOnAnyDatabase();
});

const onlySessionOf = async (project) => (await server.api(`/sessions?project=${project}`)).items;

/** Prints a recording, and leaves its arguments in the file `arguments`. */
function fakeClaude(stream) {
  const folder = scratch();
  fs.writeFileSync(path.join(folder, 'stream'), ndjson(stream));
  return executable('claude', `#!/bin/sh\necho "$@" > arguments\ncat '${folder}/stream'\n`, folder);
}

test('a run shows as running and then as succeeded, with its cost', async () => {
  const { stream, id, billed } = replay('2.1.358/tools');
  const [head, tail] = halves(stream);
  const agent = server.host()('run', '--project', 'shop', '--label', 'job=nightly', '--', 'cat');
  agent.write(head);
  await server.becomes(id, 'running');
  expect(await agent.finish(tail)).toMatchObject({ code: 0, stdout: ndjson(stream), stderr: '' });
  expect(await server.api(`/sessions/${id}`)).toMatchObject({
    status: 'succeeded',
    project: 'shop',
    labels: { job: 'nightly' },
    costUsd: billed.costUsd,
    runs: [{ exitCode: 0 }],
  });
});

test('an alert about the run names the command’s process id', async () => {
  const { stream, id } = replay('2.1.358/max-turns');
  const { stderr } = await server
    .host()('run', '--project', 'pids', '--', 'sh', '-c', 'echo $$ >&2; cat')
    .finish(stream);
  const pid = Number(stderr);
  await expect
    .poll(async () => (await server.api(`/alerts?session=${id}`)).items)
    .toMatchObject([{ pid, where: expect.stringContaining(`, pid ${pid}`) }]);
});

test('any bytes pass through untouched, with stderr and the exit status', async () => {
  const bytes = randomBytes(3_000_000);
  const result = await server.host()('run', '--', 'sh', '-c', 'cat; echo oops > /dev/stderr; exit 7').finish(bytes);
  expect(result.bytes.equals(bytes)).toBe(true);
  expect(result).toMatchObject({ code: 7, stderr: 'oops\n' });
});

test.each([
  ['the agent alone', (pid) => pid],
  ['its whole process group', (pid) => -pid],
])('a signal sent to %s reaches the command, whose own answer stands', async (_whom, targetOf) => {
  const agent = server.host()(
    'run',
    '--',
    'sh',
    '-c',
    'trap "echo caught; exit 9" INT; echo ready; while :; do sleep 0.05; done',
  );
  await expect.poll(agent.stdout).toBe('ready\n');
  process.kill(targetOf(agent.child.pid), 'SIGINT');
  expect(await agent.exited).toMatchObject({ code: 9, stdout: 'ready\ncaught\n' });
});

test.skipIf(process.platform !== 'linux').each([
  ['further descriptors reach the command', '"$@" sh -c "echo hi >&3" 3>&1', { code: 0, stdout: 'hi\n' }],
  [
    'the connection to the server does not reach the command',
    '"$@" ls -l /proc/self/fd < /dev/null | grep -o "socket\\|/dev/null" | uniq',
    { stdout: '/dev/null\n' },
  ],
  [
    'a full disk under stderr ends nothing',
    '"$@" sh -c "echo a >&2; sleep 0.1; echo b >&2; echo done" 2> /dev/full',
    { code: 0, stdout: 'done\n' },
  ],
  [
    'a pipe that others write to stays blocking',
    '("$@" grep flags /proc/self/fdinfo/3 3>&1 2>&1; grep flags /proc/self/fdinfo/1) | grep ^flags',
    { stdout: 'flags:\t01\n'.repeat(2) },
  ],
  [
    'output that cannot be written is a failure',
    '"$@" echo hi > /dev/full',
    { code: 1, stderr: expect.stringContaining('ENOSPC') },
  ],
])('%s', async (_what, script, expected) => {
  expect(
    await start('sh', ['-c', script, 'sh', process.execPath, CLI, 'run', '--'], server.host().env).finish(),
  ).toMatchObject(expected);
});

test('a command that a signal killed ends the agent in the same way, and is lost', async () => {
  const { stream, id } = replay('2.1.358/tools');
  const result = await server.host()('run', '--', 'sh', '-c', 'cat; kill -TERM $$').finish(halves(stream)[0]);
  expect(result.signal).toBe('SIGTERM');
  expect(await server.api(`/sessions/${id}`)).toMatchObject({
    status: 'lost',
    reason: expect.stringContaining('killed by SIGTERM'),
  });
});

test('a reader that goes away stops the command, as it would without the agent', async () => {
  const { env } = server.host();
  const result = await start('sh', ['-c', '"$0" "$1" run -- yes | head -1', process.execPath, CLI], env).finish();
  expect(result).toMatchObject({ code: 0, stdout: 'y\n' });
});

test('a process that the command leaves behind does not hold the agent, and its later output still arrives', async () => {
  const fifo = path.join(scratch(), 'fifo');
  const agent = server.host()('run', '--', 'sh', '-c', 'mkfifo "$0"; cat "$0" & echo done', fifo);
  await expect.poll(() => agent.child.exitCode).toBe(0);
  await fs.promises.writeFile(fifo, 'late\n');
  expect((await agent.exited).stdout).toBe('done\nlate\n');
});

test('in the middle of a pipeline each run is passed on and recorded', async () => {
  const [first, second] = [replay('2.1.358/tools'), replay('2.1.358/retries')];
  const script =
    '"$0" "$1" run -- "$2" --output-format stream-json | "$0" "$1" run -- sh -c \'wc -l >&2; "$0"\' "$3" | "$0" "$1" pipe';
  const result = await start(
    'sh',
    ['-c', script, process.execPath, CLI, fakeClaude(first.stream), fakeClaude(second.stream)],
    server.host().env,
  ).finish();
  expect([result.stdout, Number(result.stderr)]).toEqual([ndjson(second.stream), first.stream.length]);
  for (const { id } of [first, second])
    expect(await server.api(`/sessions/${id}`)).toMatchObject({ status: 'succeeded', runs: [{ turns: 1 }] });
});

test('a plain claude -p prints only its answer, and its prompt and resume are recorded', async () => {
  const { stream, id } = replay('2.1.358/retries');
  const host = server.host();
  expect((await host('run', '--', fakeClaude(stream), '-p', 'Try again', '--continue').finish()).stdout).toBe(
    'Recovered.\n',
  );
  expect(fs.readFileSync(path.join(host.home, 'arguments'), 'utf8')).toContain(
    '--output-format stream-json --verbose --include-partial-messages',
  );
  expect(await server.api(`/sessions/${id}`)).toMatchObject({ title: 'Try again', runs: [{ resumed: true }] });
});

test.each([
  ['missing', ['no-such-command'], 127, 'failed', /could not be started: no-such-command: command not found/],
  [
    'quiet',
    ['sh', '-c', 'echo "Error: When using --print, --output-format=stream-json requires --verbose" >&2; exit 1'],
    1,
    'failed',
    /needs `--verbose`/,
  ],
  [
    'crashing',
    ['sh', '-c', 'echo warming up >&2; echo no licence >&2; exit 4'],
    4,
    'failed',
    /status 4 before any turn: no licence$/,
  ],
  ['chatty', ['echo', 'claude', '--output-format', 'stream-json'], 0, 'lost', /wrote no stream-json/],
])('a %s command that yields no events still appears, and says why', async (project, command, code, status, reason) => {
  expect(
    (
      await server
        .host()('run', '--project', project, '--', ...command)
        .finish()
    ).code,
  ).toBe(code);
  expect(await onlySessionOf(project)).toMatchObject([{ status, reason: expect.stringMatching(reason) }]);
});

test('a claude with a prompt and piped output is recorded, and prints only its answer', async () => {
  const { stream, id } = replay('2.1.358/retries');
  const { stdout } = await server.host()('run', '--', fakeClaude(stream), '--brief', 'Try again').finish();
  expect([stdout, await server.api(`/sessions/${id}`)]).toMatchObject(['Recovered.\n', { title: 'Try again' }]);
});

test('a script that succeeds with no session leaves none, and the agent says what to do', async () => {
  expect(await server.host()('run', '--project', 'no-session', '--', 'echo', 'text').finish()).toMatchObject({
    code: 0,
    stdout: 'text\n',
    stderr: expect.stringContaining('--output-format stream-json --verbose'),
  });
  expect(await onlySessionOf('no-session')).toEqual([]);
});

describe.skipIf(process.platform !== 'linux')('a script that calls a plain claude -p', () => {
  /** Leaves a process file and a transcript as the CLI does, prints `ready`, and exits at the next line of input. */
  function transcriptWriter({ id, transcripts }, processStart = '$(cut -d" " -f22 /proc/$$/stat)') {
    const rows = executable('rows', ndjson(transcripts[0]));
    const script = `#!/bin/sh
      folder="\${CLAUDE_CONFIG_DIR:-$HOME/.claude}"
      mkdir -p "$folder/sessions" "$folder/projects/work" && cd "$folder"
      printf '{"sessionId":"${id}","startedAt":%s,"procStart":"%s"}' "$(date +%s%3N)" "${processStart}" > sessions/$$.json
      cp ${rows} projects/work/${id}.jsonl
      echo ready; read line; rm sessions/$$.json`;
    return executable('cli', script);
  }

  test('has each of its runs recorded, in any config folder, and nobody else’s', async () => {
    const [first, second, other, stale, nested] = Array.from({ length: 5 }, () => replay('2.1.358/tools'));
    const host = server.host();
    const script = `exec 3<&0
      ${transcriptWriter(stale, '1')} <&3 &
      "$0" "$1" run --dry-run -- ${transcriptWriter(nested)} <&3 2> /dev/null &
      CLAUDE_CONFIG_DIR=${scratch()} ${transcriptWriter(second)} <&3 &
      ${transcriptWriter(first)}; wait; exit 3`;
    const agent = host('run', '--project', 'script', '--', 'sh', '-c', script, process.execPath, CLI);
    start(transcriptWriter(other), [], host.env);
    await expect.poll(agent.stdout).toBe('ready\n'.repeat(4));
    for (const { id } of [first, second]) await server.becomes(id, 'succeeded');

    expect(await agent.finish()).toMatchObject({ code: 3, stderr: '' });
    const sessions = await onlySessionOf('script');
    expect(sessions.map(({ id }) => id).sort()).toEqual([first.id, second.id].sort());
    expect(sessions.map(({ costUsd }) => costUsd)).toEqual([first.billed.costUsd, second.billed.costUsd]);
  });

  test('is stopped from its session, which then says so', async () => {
    const run = replay('2.1.358/tools');
    const cli = transcriptWriter({ ...run, transcripts: [run.transcripts[0].slice(0, 6)] });
    const agent = server.host()('run', '--allow-control', '--', 'sh', '-c', `${cli}; echo next`);
    await server.becomes(run.id, 'running');
    const stop = { method: 'POST', json: { type: 'stop' } };
    expect(await server.api(`/sessions/${run.id}/commands`, stop)).toMatchObject({ type: 'stop' });
    await expect.poll(agent.isRunning).toBe(false);
    expect((await agent.exited).stdout).toBe('ready\n');
    expect((await server.becomes(run.id, 'interrupted')).reason).toBe('Stopped from the dashboard');
  });

  test('has the runs of a nested agent in its execution, and counts them toward its --max-cost', async () => {
    const run = replay('2.1.358/tools');
    // Rows from before the command began are taken for what an earlier one spent.
    const timestamp = new Date(Date.now() + 60_000).toISOString();
    const cli = transcriptWriter({ ...run, transcripts: [run.transcripts[0].map((row) => ({ ...row, timestamp }))] });
    const nested = [process.execPath, CLI, 'run', '--', cli];
    const agent = server.host()('run', '--project', 'nested', '--job', 'loop', '--max-cost', '0.001', '--', ...nested);
    await expect.poll(agent.isRunning).toBe(false);
    expect((await agent.exited).code).toBe(124);
    expect((await server.api('/projects/nested/jobs/loop/executions')).items).toMatchObject([
      { sessionIds: expect.arrayContaining([run.id]), reason: 'It was stopped by `--max-cost`' },
    ]);
  });
});

test('a claude that is slow to start shows as starting, until its session takes that place', async () => {
  const { stream, id } = replay('2.1.358/retries');
  const agent = server.host()('run', '--project', 'slow', '--', executable('claude', '#!/bin/sh\ncat\n'), '-p');
  await expect
    .poll(() => onlySessionOf('slow'))
    .toMatchObject([{ status: 'running', activity: expect.stringMatching(/^Starting/) }]);
  await agent.finish(stream);
  expect(await onlySessionOf('slow')).toMatchObject([{ id }]);
});

test.each([
  [
    {
      GITHUB_ACTIONS: 'true',
      GITHUB_REPOSITORY: 'acme/api',
      GITHUB_WORKFLOW: 'Review',
      GITHUB_RUN_ID: '7',
      GITHUB_ACTOR: 'bot',
      GITHUB_HEAD_REF: 'fix',
    },
    { host: 'acme/api · Review', ciUrl: 'https://github.com/acme/api/actions/runs/7' },
  ],
  [
    {
      GITLAB_CI: 'true',
      CI_PROJECT_PATH: 'acme/web',
      CI_JOB_URL: 'https://gitlab.example.com/j/7',
      GITLAB_USER_LOGIN: 'bot',
      CI_COMMIT_REF_NAME: 'fix',
    },
    { host: 'acme/web · GitLab CI', ciUrl: 'https://gitlab.example.com/j/7' },
  ],
])('a CI job is detected, and its machines count as one host', async (env, expected) => {
  for (const { stream, id } of [replay('2.1.358/retries'), replay('2.1.358/retries')]) {
    await server.host(env)('pipe').finish(stream);
    expect(await server.api(`/sessions/${id}`)).toMatchObject({ ...expected, user: 'bot', branch: 'fix' });
  }
  expect((await server.api('/hosts?limit=200')).items.filter(({ name }) => name === expected.host)).toMatchObject([
    { ephemeral: true },
  ]);
});

describe('no fault of the agent’s changes the command’s output or status', () => {
  const fileAsHome = () => executable('not-a-folder', '');

  test.each([
    ['no configuration', () => hostWith({}), /No server is set up/],
    ['a refused token', () => server.host({ RUNVIGIL_TOKEN: 'wrong' }), /token/],
    ['a server that hangs', async () => (await startReceiver(() => true)).host(), /kept in the spool/],
    [
      'a server that drops the connection',
      async () => (await startReceiver((response) => response.destroy())).host(),
      /kept in the spool/,
    ],
    [
      'a sign-in page in the way',
      async () => (await startReceiver((response) => response.end('<html>'))).host(),
      /kept in the spool/,
    ],
    [
      'nowhere to write and nowhere to send',
      () => hostWith({ RUNVIGIL_HOME: fileAsHome() }),
      /neither delivered nor kept/,
    ],
  ])('%s', async (_fault, makeHost, warning) => {
    const { stream } = replay('2.1.358/tools');
    const result = await (await makeHost())('run', '--', 'sh', '-c', 'cat; exit 3').finish(stream);
    expect(result).toMatchObject({ code: 3, stdout: ndjson(stream), stderr: expect.stringMatching(warning) });
  });

  test('with nowhere to write, events are delivered from memory', async () => {
    const { stream, id } = replay('2.1.358/tools');
    expect((await server.host({ RUNVIGIL_HOME: fileAsHome() })('run', '--', 'cat').finish(stream)).stdout).toBe(
      ndjson(stream),
    );
    expect((await server.api(`/sessions/${id}`)).status).toBe('succeeded');
  });

  test('a broken pattern withholds content rather than leak it', async () => {
    const { stream, id } = replay('2.1.358/tools');
    expect(await server.host()('run', '--redact', '(', '--', 'cat').finish(stream)).toMatchObject({
      code: 0,
      stdout: ndjson(stream),
    });
    expect((await server.api(`/sessions/${id}/events`)).items.filter(({ content }) => content)).toEqual([]);
  });
});

test.each([['flush'], ['run', '--', 'true'], ['watch', 'logs']])(
  'what a refused token left in the spool is delivered by %s',
  async (...command) => {
    const { stream, id, billed } = replay('2.1.358/tools');
    const refused = server.host({ RUNVIGIL_TOKEN: 'wrong' });
    await refused('pipe').finish(stream);
    expect(await refused('flush').exited).toMatchObject({ code: 1, stderr: expect.stringContaining('token') });
    server.host({ HOME: refused.home })(...command);
    expect((await server.becomes(id, 'succeeded')).costUsd).toBe(billed.costUsd);
    await expect.poll(() => fs.readdirSync(path.join(refused.home, '.runvigil/spool'))).toEqual([]);
  },
);

test('secrets are redacted before they are spooled, in the prompt and in stderr too', async () => {
  const secret = `ghp_${'Zq8Xw3Lp'.repeat(5)}`;
  const host = hostWith({});
  await host(
    'run',
    '--redact',
    'ACME-\\d+',
    '--',
    executable('claude', `#!/bin/sh\necho "bad ${secret}" >&2\n`),
    '-p',
    `use ${secret} ACME-12`,
  ).finish();
  const folder = path.join(host.home, '.runvigil/spool');
  const spooled = fs
    .readdirSync(folder)
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8'))
    .join();
  expect(spooled).toMatch(/use \[redacted\] \[redacted\].*bad \[redacted\]/);
  expect(spooled).not.toContain(secret);
});

test('with the spool full and no server, the outcome and the count of what was lost are still kept', async () => {
  const { stream, id, billed } = replay('2.1.358/tools');
  const host = hostWith({ RUNVIGIL_SPOOL_MB: '0.01' });
  expect((await host('run', '--', 'cat').finish(stream)).stderr).toMatch(/neither delivered nor kept/);
  await server.host({ HOME: host.home })('flush').exited;
  const session = await server.api(`/sessions/${id}`);
  expect(session).toMatchObject({ status: 'succeeded', costUsd: billed.costUsd });
  expect(session.droppedEvents).toBeGreaterThan(0);
});

test.skipIf(!findProgram('setsid'))('a group’s signal is forwarded to a command that has left the group', async () => {
  const script = 'process.on("SIGTERM", () => process.exit(9)); console.log("ready"); setInterval(() => {}, 1000)';
  const agent = server.host()('run', '--', 'setsid', process.execPath, '-e', script);
  await expect.poll(agent.stdout).toBe('ready\n');
  process.kill(-agent.child.pid, 'SIGTERM');
  expect((await agent.exited).code).toBe(9);
});

test.each([[['run', '--', 'cat']], [['pipe']]])(
  '%j can be stopped although its reader never reads',
  async (command) => {
    const agent = server.host()(...command);
    const { stream, id } = replay('2.1.358/tools');
    agent.child.stdout.pause();
    agent.write(halves(stream)[0]);
    agent.child.stdin.write(Buffer.alloc(4_000_000, '\n'));
    await server.becomes(id, 'running');
    agent.child.kill('SIGTERM');
    await expect.poll(() => agent.child.signalCode).toBe('SIGTERM');
    agent.child.stdout.resume();
    expect((await server.api(`/sessions/${id}`)).status).toBe('lost');
  },
);

test('a quiet run sends heartbeats that say it is up to date at a later time', async () => {
  const receiver = await startReceiver();
  receiver
    .host()('run', '--', 'cat')
    .write(halves(replay('2.1.358/tools').stream)[0]);
  const parts = () => receiver.batches.flatMap((batch) => batch.parts);
  await expect.poll(() => parts().at(-1)).toMatchObject({ events: [], source: { kind: 'child', ended: false } });
  expect(parts().at(-1).source.currentAt).toBeGreaterThan(parts()[0].source.currentAt);
});

test('a dry run prints its batches on stderr, and neither sends nor spools them', async () => {
  const receiver = await startReceiver();
  const host = receiver.host();
  const { stream, id } = replay('2.1.358/retries');
  const { stdout, stderr } = await host('run', '--dry-run', '--', 'cat').finish(stream);
  const printed = stderr
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).parts);
  expect([stdout, printed.at(-1).events.at(-1).sessionId, receiver.batches]).toEqual([ndjson(stream), id, []]);
  expect(fs.readdirSync(path.join(host.home, '.runvigil'))).toEqual(['host.json']);
});
