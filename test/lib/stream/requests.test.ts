import { expect, test } from 'vitest';
import { decisionFor } from '@/lib/stream/requests';
import { viewsOfRequest } from '@/lib/stream/tool-view';
import { eventsOf } from '../../support/feed';
import { canUseTool, init, result, sessionState } from '../../support/messages';
import { QUESTIONS } from '../../support/observers';

const TOKEN = `ghp_${'a1'.repeat(18)}`;

function sent(command, options) {
  const [, { meta, content }] = eventsOf([init(), canUseTool('r1', 'Bash', { command })], options);
  return { text: content?.inputs[0].input.command, isPartial: meta.isPartial };
}

test.each([
  ['a change of direction', 'ls \u202egnp.exe', 'ls ⟨U+202E⟩gnp.exe'],
  ['a terminal escape', 'echo \x1b]0;x; rm -rf ~\x07', 'echo ⟨U+001B⟩]0;x; rm -rf ~⟨U+0007⟩'],
  ['a carriage return', 'rm -rf ~\rls', 'rm -rf ~⟨U+000D⟩ls'],
  ['characters with no width', 'a\u200bb\u{e0041}\ufe0f\0', 'a⟨U+200B⟩b⟨U+E0041⟩⟨U+FE0F⟩⟨U+0000⟩'],
  ['a space that is none', 'ls\u00a0#; reboot', 'ls⟨U+00A0⟩#; reboot'],
  ['ordinary text', 'echo "⚠️ größer"\n\tls', 'echo "⚠️ größer"\n\tls'],
])('a request shows %s exactly', (_what, command, text) => {
  expect(sent(command)).toEqual({ text, isPartial: undefined });
});

test.each([
  ['a secret', `curl -H ${TOKEN}`, '[redacted]'],
  ['a secret behind a colour code', `echo \x1b[31m${TOKEN}`, '[redacted]'],
  ['a long command', 'echo a; '.repeat(5000), 'characters cut'],
  ['an inline file', `echo data:image/png;base64,${'A'.repeat(300)}`, '[file: image/png]'],
])('a request with %s is marked as partial', (_what, command, mark) => {
  const { text, isPartial } = sent(command);
  expect([text, isPartial, text.includes(TOKEN)]).toEqual([expect.stringContaining(mark), true, false]);
});

test('a request in a stream keeps its text on the host under --content none', () => {
  expect(sent('make', { content: 'none' }).text).toBeUndefined();
});

test('every field of a request is shown', () => {
  expect(viewsOfRequest('Bash', { command: 'ls', dangerouslyDisableSandbox: true })).toMatchObject([
    { view: 'command', command: 'ls' },
    { view: 'arguments', entries: [['dangerouslyDisableSandbox', 'true']] },
  ]);
});

test('the CLI’s state gives an event only around a wait', () => {
  const states = ['running', 'requires_action', 'running', 'idle'].map(sessionState);
  expect(eventsOf([init(), ...states]).map(({ meta }) => meta.kind)).toEqual(['init', 'wait', 'wait_end']);
});

test('a request has the key that it had as an unknown message, and so has the message after it', () => {
  const keysWith = (...messages) =>
    eventsOf([init({ uuid: 'u' }), ...messages, result({ uuid: undefined })]).map(({ key }) => key);
  expect(keysWith(canUseTool('r1', 'Bash', {}))).toEqual(keysWith({ type: 'control_request' }));
  expect(keysWith(sessionState('requires_action'), sessionState('running')).at(-1)).toBe(keysWith().at(-1));
});

test('answers are filed under the host’s own copy of each question', () => {
  const request = { tool: 'AskUserQuestion', input: QUESTIONS };
  expect(decisionFor(request, { type: 'answer', answers: ['staging', 'lint, tests'] })).toEqual({
    behavior: 'allow',
    updatedInput: { ...QUESTIONS, answers: { 'Which database?': 'staging', 'Which checks?': 'lint, tests' } },
  });
  expect([
    decisionFor(request, { type: 'allow' }),
    decisionFor(request, { type: 'answer', answers: ['staging'] }),
    decisionFor({ tool: 'Bash', input: { command: 'ls' } }, { type: 'answer', answers: [] }),
  ]).toEqual([undefined, undefined, undefined]);
});
