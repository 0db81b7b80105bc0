import { expect, test } from 'vitest';
import { eventsOf, newReader, T0 } from '@/test/support/feed';
import { call, toolResult } from '@/test/support/messages';
import { ndjson, recording } from '@/test/support/recordings';

function producedBy(tool, input, printed = 'ok', fields = {}, options = {}) {
  const events = eventsOf([call('c1', tool, input), toolResult('c1', printed, fields)], options);
  return events[1].meta.results[0].produced;
}

const COMMITTED = '[main 680d7d0] Round totals\n 4 files changed, 13 insertions(+)';

test.each([
  ['git add -A && git commit -m "Round totals"', COMMITTED, false, 1],
  ['git -c user.name="A B" commit -m x && npm test', `Exit code 1\n${COMMITTED}`, true, 1],
  ['git commit -m a; git commit -m b', `[main (root-commit) 1234567] a\n${COMMITTED}`, false, 2],
  ['git commit -qm x', '', false, 1],
  ['git commit -qm x', 'Exit code 1\nnothing to commit', true, undefined],
  ['git commit -q -m x || true', 'nothing to commit', false, undefined],
  ['git commit -m "Drop the -q flag" | cat', 'nothing to commit', false, undefined],
  ['cat build.log', COMMITTED, false, undefined],
  ['echo git commit -q', 'git commit -q', false, undefined],
])('with no report from the CLI, `%s` printing %j (error: %s) makes %s commits', (command, printed, isError, count) => {
  expect(producedBy('Bash', { command }, printed, { isError })?.commits?.count).toBe(count);
});

test.each([
  ['Bash', { command: 'gh pr create --fill' }, 'https://github.com/acme/api/pull/7', true],
  ['Bash', { command: 'glab mr create' }, 'https://git.example/acme/api/-/merge_requests/7', true],
  ['mcp__github__create_pull_request', {}, 'https://github.com/acme/api/pull/7', true],
  ['Bash', { command: 'gh pr view 7' }, 'https://github.com/acme/api/pull/7', false],
])('%s with %j opens the pull request %s: %s', (tool, input, url, isOpened) => {
  expect(producedBy(tool, input, `{"url":"${url}"}`)?.pullRequests?.[0].url).toBe(isOpened ? url : undefined);
});

test.each([
  ['https://dev:hunter2@git.example/acme/api/pull/7?token=abc#top', 'https://git.example/acme/api/pull/7'],
  ['javascript:alert(1)', undefined],
  ['not a link', undefined],
  ['https://git.example/ACME-1234/pull/7', undefined],
])('the reported link %s is sent as %s', (url, sent) => {
  const details = { tool_use_result: { gitOperation: { pr: { url } } } };
  expect(producedBy('Bash', {}, '', details, { patterns: [/ACME-\d+/g] })?.pullRequests?.[0].url).toBe(sent);
});

test('an edit with no patch is estimated from its input, and a failed one counts for nothing', () => {
  const input = { file_path: '/a.js', old_string: 'keep\nold', new_string: 'keep\nnew\nmore' };
  expect(producedBy('Edit', input).edit).toMatchObject({ added: 2, removed: 1, isEstimate: true });
  expect(producedBy('Edit', input, 'String not found', { isError: true })).toBeUndefined();
});

test('writing what a file already holds changes nothing', () => {
  const tool_use_result = { type: 'update', filePath: '/a.js', structuredPatch: [] };
  expect(producedBy('Write', { file_path: '/a.js', content: 'same' }, 'ok', { tool_use_result })).toBeUndefined();
});

test('a call is matched with its result across a restart, and the saved offset holds no path', () => {
  const before = newReader();
  before.push(Buffer.from(ndjson([call('c1', 'Write', { file_path: '/secret.js', content: 'a\nb\n' })])), T0);
  const saved = JSON.stringify(before.checkpoint);
  const [event] = newReader({}, JSON.parse(saved)).push(Buffer.from(ndjson([toolResult('c1')])), T0);
  expect(saved).not.toContain('secret');
  expect(event.meta.results[0].produced.edit).toMatchObject({ added: 2 });
});

test('with no content, no path, branch, commit or line of code is sent', () => {
  const sent = JSON.stringify(eventsOf(recording('2.1.358/delivers').stream, { content: 'none' }));
  expect(sent).toContain('https://github.com/acme/api/pull/42');
  expect(sent).not.toMatch(/price\.js|CHANGELOG|round-totals|0f280cb|Math\.round/);
});
