import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkClock } from '@/agent/doctor/server';
import { T0 } from '../../support/feed';
import { executable, hostWith, start, startServer } from '../../support/processes';
import { listening, startReceiver } from '../../support/receiver';
import { replay } from '../../support/recordings';
import { found, scratch } from '../../support/scope';
import { makeCertificate } from '../../support/tls';

let server;
beforeAll(async () => {
  server = await startServer();
});

const modeOf = (file) => fs.statSync(file).mode & 0o777;

describe.skipIf(!found.tools.includes('curl'))('the pasted command', () => {
  const enrolment = () => server.api('/enrolments', { method: 'POST', json: { name: 'Build servers' } });

  test('installs one file in an empty home, signs in owner-only, and the agent then needs nothing else', async () => {
    const HOME = path.join(scratch(), 'a home');
    fs.mkdirSync(HOME);
    const { command } = await enrolment();
    expect(await start('sh', ['-c', command], { HOME, RUNVIGIL_HOST_NAME: 'fresh-host' }).exited).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect([modeOf(path.join(HOME, '.runvigil')), modeOf(path.join(HOME, '.runvigil/login.json'))]).toEqual([
      0o700, 0o600,
    ]);
    expect((await server.api('/hosts')).items).toContainEqual(
      expect.objectContaining({ name: 'fresh-host', state: 'online' }),
    );

    const { stream, id } = replay('2.1.358/tools');
    await start(path.join(HOME, '.local/bin/runvigil'), ['pipe'], { HOME }).finish(stream);
    expect((await server.api(`/sessions/${id}`)).status).toBe('succeeded');
    expect(
      await start(path.join(HOME, '.local/bin/runvigil'), ['serve', '--port', '0'], { HOME }).exited,
    ).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('"serve" needs the whole package'),
    });
  });

  test('installs nothing when the checksum does not match', async () => {
    const HOME = scratch();
    const command = (await enrolment()).command.replace(/ [0-9a-f]{64} /, ` ${'0'.repeat(64)} `);
    expect(await start('sh', ['-c', command], { HOME }).exited).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('checksum'),
    });
    expect(fs.readdirSync(HOME)).toEqual([]);
  });

  test('for CI fetches the agent and runs claude under it', async () => {
    const { ciCommand, token } = await enrolment();
    const { stream, id } = replay('2.1.358/retries');
    const PATH = `${path.dirname(executable('claude', '#!/bin/sh\ncat\n'))}:${process.env.PATH}`;
    expect(
      (await start('sh', ['-ec', ciCommand], { PATH, CI: 'true', RUNVIGIL_TOKEN: token }).finish(stream)).stdout,
    ).toBe('Recovered.\n');
    expect((await server.api(`/sessions/${id}`)).host).toBe('CI');
  });

  test('for CI still runs claude if the agent cannot be fetched', async () => {
    const { ciCommand } = await enrolment();
    const PATH = `${path.dirname(executable('claude', '#!/bin/sh\necho "$@"\n'))}:${process.env.PATH}`;
    expect(await start('sh', ['-euc', ciCommand], { PATH }).finish()).toMatchObject({
      code: 0,
      stdout: '-p Review this change\n',
    });
  });
});

test('login stores nothing for a token that is refused', async () => {
  const host = hostWith({});
  expect(await host('login', server.url).finish('wrong\n')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('token'),
  });
  expect(fs.existsSync(path.join(host.home, '.runvigil/login.json'))).toBe(false);
});

test('a stored token is not sent to another address', async () => {
  const host = hostWith({});
  await host('login', server.url).finish(server.token);
  const other = await startReceiver();
  const { stderr } = await hostWith({ HOME: host.home, RUNVIGIL_URL: other.url })('pipe').finish(
    replay('2.1.358/retries').stream,
  );
  expect([stderr, other.batches]).toEqual([expect.stringContaining('There is no token for'), []]);
});

describe.skipIf(!found.tools.includes('openssl'))('with a private certificate authority', () => {
  let caFile;
  let receiver;
  beforeAll(async () => {
    const { certificate, key } = makeCertificate();
    caFile = certificate;
    receiver = await startReceiver(undefined, {
      key: fs.readFileSync(key),
      cert: fs.readFileSync(caFile),
    });
  });

  test('doctor names the fix, and login --ca-file is that fix', async () => {
    const host = receiver.host();
    expect(await host('doctor').exited).toMatchObject({ code: 1, stdout: expect.stringContaining('--ca-file') });
    await host('login', '--ca-file', caFile).exited;
    expect((await hostWith({ HOME: host.home })('doctor').exited).code).toBe(0);
  });

  test('events go through HTTPS_PROXY', async () => {
    const tunnels = [];
    const proxy = http.createServer().on('connect', (request, socket) => {
      tunnels.push(request.url);
      const upstream = net.connect(receiver.port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
      for (const end of [socket, upstream]) end.on('error', () => {});
      socket.pipe(upstream).pipe(socket);
    });
    const host = receiver.host({ HTTPS_PROXY: `http://127.0.0.1:${await listening(proxy)}` });
    await host('login', '--ca-file', caFile).exited;
    const { stream, id } = replay('2.1.358/retries');
    expect((await host('pipe').finish(stream)).stderr).toBe('');
    expect(receiver.events().at(-1).sessionId).toBe(id);
    expect(tunnels.slice(0, 2)).toEqual(Array(2).fill(`127.0.0.1:${receiver.port}`));
  });
});

test('doctor passes a healthy host', async () => {
  const { code, stdout } = await server.host()('doctor', '.').exited;
  expect([code, stdout.match(/^ok +\w+/gm).map((line) => line.split(/ +/)[1])]).toEqual([
    0,
    ['address', 'token', 'clock', 'spool', 'paths', 'redaction'],
  ]);
});

test.each([
  ['address', () => hostWith({}), [], /`node \S+runvigil.js login`/],
  ['token', () => server.host({ RUNVIGIL_TOKEN: 'wrong' }), [], /Hosts page/],
  ['spool', () => server.host({ RUNVIGIL_HOME: executable('file', '') }), [], /RUNVIGIL_HOME/],
  ['paths', () => server.host(), ['no-such-folder'], /no-such-folder does not exist/],
])('doctor finds a fault in the %s, and names the fix', async (subject, makeHost, paths, fix) => {
  const { code, stdout } = await makeHost()('doctor', ...paths).exited;
  expect([code, stdout.match(/^FAULT +\w+/gm)]).toEqual([1, [`FAULT ${subject}`]]);
  expect(stdout).toMatch(fix);
});

test('doctor passes on why a server is not ready', async () => {
  const starting = http.createServer((_request, response) =>
    response.writeHead(503).end(JSON.stringify({ error: { code: 'starting', message: 'The server is starting.' } })),
  );
  const host = server.host({ RUNVIGIL_URL: `http://127.0.0.1:${await listening(starting)}` });
  expect((await host('doctor').exited).stdout).toMatch(/^FAULT +address.*not ready: The server is starting/m);
});

test('doctor finds a clock that is minutes off', () => {
  expect(checkClock({ headers: { date: new Date(T0).toUTCString() } }, T0 + 300_000)).toMatchObject({
    state: 'fault',
    found: expect.stringContaining('5 min ahead of'),
  });
});

describe('service', () => {
  async function unitOf(manager, file) {
    const host = server.host({ CLAUDE_CONFIG_DIR: '/claude' });
    await host('login').exited;
    await host('service', '--manager', manager, '--label', 'team=a&b', '/logs/100% "$real"').exited;
    expect(modeOf(path.join(host.home, file))).toBe(0o600);
    const text = fs.readFileSync(path.join(host.home, file), 'utf8');
    expect(text).not.toContain(server.token);
    return text;
  }

  test('writes a systemd unit in which paths stay text', async () => {
    const unit = await unitOf('systemd', '.config/systemd/user/runvigil.service');
    expect(unit).toContain('"watch" "--label=team=a&b" "/logs/100%% \\"$$real\\""\n');
    expect(unit).toContain('Environment="CLAUDE_CONFIG_DIR=/claude"');
  });

  test('writes a launchd unit in which labels stay text', async () => {
    expect(await unitOf('launchd', 'Library/LaunchAgents/dev.runvigil.watch.plist')).toContain(
      '<string>watch</string><string>--label=team=a&#38;b</string>',
    );
  });

  test('says so when it replaces a service that follows other paths', async () => {
    const host = server.host();
    await host('login').exited;
    const warningFor = async (folder) => (await host('service', '--manager', 'systemd', folder).exited).stderr;
    expect([await warningFor('/a'), await warningFor('/a'), await warningFor('/b')]).toEqual([
      '',
      '',
      expect.stringContaining('This replaces the service'),
    ]);
  });

  test('asks for a login first, since it will not have the shell’s variables', async () => {
    expect(await server.host()('service').exited).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('runvigil.js login'),
    });
  });
});

describe('runvigil hooks', () => {
  function laptop(text) {
    const host = server.host();
    const file = path.join(host.home, '.claude/settings.json');
    fs.mkdirSync(path.dirname(file));
    fs.writeFileSync(path.join(host.home, 'dotfile.json'), text, { mode: 0o640 });
    fs.symlinkSync('../dotfile.json', file);
    return { host, file, read: () => fs.readFileSync(file, 'utf8') };
  }

  test('install shows its change and can be run twice, doctor checks it, and uninstall restores the file', async () => {
    const text = '{\r\n\t"model": "opus"\r\n}\r\n';
    const { host, file, read } = laptop(`\ufeff${text}`);
    const { stdout } = await host('hooks', 'install').exited;
    expect(stdout).toMatch(/\+ PermissionRequest hook: .* hook\n.*leaves this machine/s);
    expect((await host('hooks', 'install').exited).stdout).toContain('needs no change');
    expect((await host('doctor').exited).stdout).toMatch(/^ok +hook/m);

    fs.writeFileSync(file, read().replace(process.execPath, '/gone/node'));
    expect(await host('doctor').exited).toMatchObject({ code: 1, stdout: expect.stringMatching(/^FAULT +hook/m) });
    await host('hooks', 'uninstall').exited;
    expect([read(), modeOf(file), fs.lstatSync(file).isSymbolicLink()]).toEqual([text, 0o640, true]);
  });

  test.each(['{"model": "opus",}', '{"hooks": []}'])(
    'install leaves the settings %s alone, and says why',
    async (text) => {
      const { host, read } = laptop(text);
      expect(await host('hooks', 'install').exited).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('left alone'),
      });
      expect(read()).toBe(text);
    },
  );
});

test('statusline prints a line, and reports the running total and the usage windows', async () => {
  const host = server.host();
  const { stream, id } = replay('2.1.358/tools');
  await host('pipe').finish(stream);
  const resets_at = Math.round(Date.now() / 1000) + 3600;
  const input = {
    session_id: id,
    cost: { total_cost_usd: 1.25 },
    rate_limits: { five_hour: { used_percentage: 93, resets_at } },
  };
  expect(await host('statusline').finish([input])).toMatchObject({ code: 0, stdout: '$1.25 · 5 h 93%\n', stderr: '' });
  expect((await server.api(`/sessions/${id}`)).runningTotalUsd).toBe(1.25);
  expect((await server.api('/fleet-health')).windows).toMatchObject([{ window: 'five_hour', utilization: 0.93 }]);
});
