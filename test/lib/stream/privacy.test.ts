import { expect, test } from 'vitest';
import { redact } from '@/lib/stream/redact';
import { MAX_TEXT_LENGTH, scrubText } from '@/lib/stream/scrub';
import { eventsOf } from '../../support/feed';
import { call, init, prompt, row, toolResult } from '../../support/messages';
import { recording } from '../../support/recordings';

// Put together here, so that secret scanners do not take this file for a leak.
const BODY = 'Zq8Xw3Lp'.repeat(5);
const keyBlock = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  ['a GitHub token', `ghp_${BODY}`, '[redacted]'],
  ['a fine-grained GitHub token', `github_pat_${BODY}`, '[redacted]'],
  ['an Anthropic key', `sk-ant-api03-${BODY}`, '[redacted]'],
  ['an AWS key id', `AKIA${BODY.toUpperCase().slice(0, 16)}`, '[redacted]'],
  ['an AWS secret', `aws_secret_access_key = ${BODY}`, 'aws_secret_access_key = [redacted]'],
  ['a Google key', `AIza${BODY.slice(0, 35)}`, '[redacted]'],
  ['a Slack token', `xoxb-${BODY}`, '[redacted]'],
  ['a Runvigil token', `rvi_${BODY}abc`, '[redacted]'],
  ['a JWT', `eyJ${BODY}.eyJ${BODY}.${BODY}`, '[redacted]'],
  ['a private key', `${keyBlock('BEGIN')}\n${BODY}\n${keyBlock('END')}`, '[redacted]'],
  ['a password in a URL', 'postgres://app:p@ss@db/app', 'postgres://app:[redacted]@db/app'],
  ['an authorization header', `Authorization: Bearer ${BODY}`, 'Authorization: Bearer [redacted]'],
  ['a variable', 'DB_PASSWORD=hunter-two', 'DB_PASSWORD=[redacted]'],
  ['a JSON field', '{"api_key": "abcdefghij"}', '{"api_key": "[redacted]"}'],
  ['a coloured token', `\x1b[32mghp_\x1b[K${BODY}`, '[redacted]'],
  ['a token in a query', `t%3Dghp_${BODY}`, 't%3D[redacted]'],
  ['a token as a URL’s user', `https://${BODY}@example.com`, 'https://[redacted]@example.com'],
  ['a quoted password with odd characters', `PASSWORD='pa$$ word 1'`, `PASSWORD='[redacted]'`],
  ['a password in YAML', 'password: S3cr3t!x#', 'password: [redacted]'],
  ['a password in a connection string', 'Password=Sup3r$ecret;Db=x', 'Password=[redacted];Db=x'],
  ['a variable in YAML', 'POSTGRES_PASSWORD: correcthorse', 'POSTGRES_PASSWORD: [redacted]'],
  ['a key with a suffix', `SECRET_KEY_BASE=${BODY}`, 'SECRET_KEY_BASE=[redacted]'],
  ['an aligned setting', 'password       = "it\'s a word"', 'password       = "[redacted]"'],
  ['a PHP array’s field', `'password' => 'hunter2'`, `'password' => '[redacted]'`],
  ['a variable set from Python', 'os.environ["API_KEY"] = "abcdefgh"', 'os.environ["API_KEY"] = "[redacted]"'],
  ['a long session token', `"SessionToken": "${BODY.repeat(30)}"`, '"SessionToken": "[redacted]"'],
  ['an exported token', 'export TOKEN="abcdefghijklmnop"', 'export TOKEN="[redacted]"'],
  ['a password with a dot', 'DB_PASSWORD=Correct.Horse9', 'DB_PASSWORD=[redacted]'],
  ['a password with a slash in a URL', 'postgres://u:ab/c@db', 'postgres://u:[redacted]@db'],
  ['an ODBC password', 'Uid=app;Pwd=word;', 'Uid=app;Pwd=[redacted];'],
  ['a Kubernetes variable', 'name: DB_PASSWORD\n  value: word', 'name: DB_PASSWORD\n  value: [redacted]'],
  ['an XML password', '<password>word</password>', '<password>[redacted]</password>'],
  ['a .netrc password', 'login app password word', 'login app password [redacted]'],
  ['the end of a private key', `${BODY}\n${keyBlock('END')}`, `[redacted]\n${keyBlock('END')}`],
  [
    'a private key in source code',
    `"${keyBlock('BEGIN')}\\n" +\n"${BODY}"`,
    `"${keyBlock('BEGIN')}\\n" +\n"[redacted]"`,
  ],
  ['a flag', 'login --password hunter2', 'login --password [redacted]'],
  ['curl’s user', 'curl -u app:hunter2', 'curl -u app:[redacted]'],
  ['mysql’s flag', 'mysql -h db -phunter2', 'mysql -h db -p[redacted]'],
  ['a registry login', `{"auth": "${BODY}"}`, '{"auth": "[redacted]"}'],
  ['a signed URL', `https://example.com/a?sig=${BODY}&x=1`, 'https://example.com/a?sig=[redacted]&x=1'],
  ['a private key in JSON', JSON.stringify(`${keyBlock('BEGIN')}\n${BODY}\n${keyBlock('END')}`), '"[redacted]"'],
  ['a token after an escaped newline', `x\\nghp_${BODY}`, 'x\\n[redacted]'],
])('%s is redacted, and the text around it stays', (_name, secret, shown) => {
  expect(scrubText(`before ${secret} after`, [])).toBe(`before ${shown} after`);
});

test.each([
  'const token = nextToken();',
  'password: string;',
  `pem.startsWith("${keyBlock('BEGIN')}") && acceptedByTheValidator(pem)`,
  'const token = oauth2Response.accessToken',
  'privateKey: Ed25519PrivateKey',
  'API_KEY=os.environ["KEY"]',
  'token: "identifier"',
  'password: "{{ vault_password }}"',
  'docker run -u 1000:1000 image',
  'http://localhost:3000?email=a@b.com',
  'max_tokens: 1024',
  'export TOKEN=$OTHER',
  'https://example.com:8443/a@b',
  'task-0123456789abcdef0123456789abcdef',
])('ordinary code stays as it is: %s', (code) => expect(redact(code)).toBe(code));

test('a tool’s input is redacted by shape, by field name and by the user’s own patterns', () => {
  const input = { command: `echo ghp_${BODY} ACME-1234`, nested: [{ password: ['pw'] }] };
  const [event] = eventsOf([call('t1', 'Bash', input)], { patterns: [/ACME-\d+/g] });
  expect(event.content.inputs[0].input).toEqual({
    command: 'echo [redacted] [redacted]',
    nested: [{ password: ['[redacted]'] }],
  });
});

test('long text is cut in the middle with a marker, and a secret at the cut is not left in half', () => {
  const text = `${'a '.repeat((MAX_TEXT_LENGTH * 0.75) / 2 - 6)}ghp_${BODY} ${'b '.repeat(MAX_TEXT_LENGTH)}the end`;
  const kept = eventsOf([toolResult('t1', text)])[0].content.outputs[0].text;
  expect(kept).toMatch(/\[… \d+ characters cut …\][b \n]+the end$/);
  expect(kept).not.toContain('ghp_');
  expect(kept.length).toBeLessThan(MAX_TEXT_LENGTH + 50);
});

test('NUL and lone surrogates are replaced, in values and in keys', () => {
  expect(eventsOf([call('t1', 'Write', { 'a\0': 'b\ud83d' })])[0].content.inputs[0].input).toEqual({
    'a\uFFFD': 'b\uFFFD',
  });
});

test('an image becomes a placeholder', () => {
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: BODY } };
  expect(eventsOf([toolResult('t1', [image])])[0].content.outputs[0].text).toBe('[image: image/png]');
});

test('with content none no text leaves, but tool names, timeouts and a hash of the input do', () => {
  const same = { command: 'make secret-target', timeout: 9000 };
  const calls = [call('t1', 'Bash', same), call('t2', 'Bash', same), call('t3', 'Bash', { command: 'ls' })];
  const events = eventsOf([...recording('2.1.358/tools').stream, ...calls], { content: 'none' });
  const [first, second, third] = events.slice(-3).map(({ meta }) => meta.calls[0]);
  expect(JSON.stringify(events)).not.toMatch(/secret-target|price\.js|pricing|\/srv/);
  expect(first).toMatchObject({ name: 'Bash', timeoutMs: 9000, inputHash: second.inputHash });
  expect(third.inputHash).not.toBe(first.inputHash);
});

test('unasked, a stream keeps its content and a transcript does not', () => {
  const [streamed, onDisk] = eventsOf([prompt('Hello'), row(prompt('Hello'))], { content: null });
  expect(streamed.content.text).toBe('Hello');
  expect(onDisk.withheld).toBe('setting');
  expect(onDisk.content).toBeUndefined();
});

test('a private key whose end was cut off is redacted as far as it goes', () => {
  expect(redact(`${keyBlock('BEGIN')}\n${BODY}\n${BODY}`)).toBe('[redacted]');
});

test.each([
  ['data:image/png;base64,', /^\[file: image\/png\]$/],
  ['token=', /characters cut/],
  ['ghp_', /characters cut/],
])('megabytes that begin with %s are read, and nothing of their start is shown', (start, shown) => {
  const [event] = eventsOf([toolResult('t1', start + BODY.repeat(500_000))]);
  expect(event.content.outputs[0].text).not.toContain(start + BODY);
  expect(event.content.outputs[0].text).toMatch(shown);
});

test('the user’s patterns also cover the names of projects, servers and tools', () => {
  const messages = [
    init({ cwd: '/srv/ZetaCorp', mcp_servers: [{ name: 'ZetaDb', status: 'failed' }] }),
    call('t1', 'mcp__ZetaDb__find'),
  ];
  expect(JSON.stringify(eventsOf(messages, { patterns: [/Zeta[A-Za-z]+/g] }))).not.toContain('Zeta');
});
