import { expect, test } from 'vitest';
import { MAX_TEXT_LENGTH } from '@/lib/stream/privacy';
import { redact } from '@/lib/stream/redact';
import { eventsOf } from '../../support/feed';
import { call, prompt, row, toolResult } from '../../support/messages';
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
  ['a token after an escaped newline', `x\\nghp_${BODY}`, 'x\\n[redacted]'],
])('%s is redacted, and the text around it stays', (_name, secret, shown) => {
  expect(redact(`before ${secret} after`)).toBe(`before ${shown} after`);
});

test.each([
  'const token = nextToken();',
  'password: string;',
  'max_tokens: 1024',
  'export TOKEN=$OTHER',
  'https://example.com:8443/a@b',
  'task-0123456789abcdef0123456789abcdef',
])('ordinary code stays as it is: %s', (code) => expect(redact(code)).toBe(code));

test('a tool’s input is redacted by shape, by field name and by the user’s own patterns', () => {
  const input = { command: `echo ghp_${BODY} ACME-1234`, nested: [{ password: 'pw' }] };
  const [event] = eventsOf([call('t1', 'Bash', input)], { patterns: [/ACME-\d+/g] });
  expect(event.content.inputs[0].input).toEqual({
    command: 'echo [redacted] [redacted]',
    nested: [{ password: '[redacted]' }],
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
