import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { statusLineOf, withHook, withoutHook, withoutStatusLine, withStatusLine } from '@/lib/stream/hook-settings';
import { readStatusLine } from '@/lib/stream/status-line';
import { ROOT } from '../../support/paths';
import { scratch } from '../../support/scope';

const theirs = { type: 'command', command: 'notify-send asked' };
const SETTINGS = {
  model: 'opus',
  hooks: { Stop: [{ hooks: [theirs] }], PermissionRequest: [{ matcher: 'Bash', hooks: [theirs] }] },
  statusLine: { type: 'command', command: `tr a-z A-Z # it's "mine"`, padding: 1 },
};

test.each([{}, SETTINGS])('installing twice and uninstalling gives back %j', (settings) => {
  const install = (before, runvigil) => withStatusLine(withHook(before, runvigil), runvigil);
  const once = install(settings, "node '/opt/a b/runvigil-agent.cjs'");
  expect(once.hooks.PermissionRequest.at(-1).hooks[0].command).toBe("node '/opt/a b/runvigil-agent.cjs' hook");
  expect(install(install(settings, 'runvigil'), "node '/opt/a b/runvigil-agent.cjs'")).toEqual(once);
  expect(withoutStatusLine(withoutHook(once))).toEqual(settings);
});

test('a hook of theirs that shares a group with ours stays', () => {
  const settings = { hooks: { PermissionRequest: [{ hooks: [{ command: 'runvigil hook' }, theirs] }] } };
  expect(withoutHook(settings)).toEqual({ hooks: { PermissionRequest: [{ hooks: [theirs] }] } });
});

test('a hook with flags is ours too, and keeps them', () => {
  const flagged = (command) => ({
    hooks: { PermissionRequest: [{ hooks: [{ command: `${command} hook --max-wait 1m` }] }] },
  });
  expect(withHook(flagged('runvigil'), '/bin/runvigil')).toMatchObject(flagged('/bin/runvigil'));
  expect(withoutHook(flagged('runvigil'))).toEqual({});
});

test('the plugin has the hook that the command installs', () => {
  expect(JSON.parse(fs.readFileSync(path.join(ROOT, 'plugin/hooks/hooks.json'), 'utf8'))).toEqual(
    withHook({}, 'runvigil'),
  );
});

test('their status line gets its input, and finishes while ours is still blocked', async () => {
  const pipe = path.join(scratch(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const command = statusLineOf(withStatusLine(SETTINGS, `sh -c 'cat > ${pipe}' runvigil`));
  expect(execFileSync('sh', ['-c', command], { input: '{"a": "$b %s\\n"}', encoding: 'utf8' })).toBe(
    '{"A": "$B %S\\N"}',
  );
  expect(await fs.promises.readFile(pipe, 'utf8')).toBe('{"a": "$b %s\\n"}');
});

test('a status line’s input gives the cost and the windows, and nothing else', () => {
  const rate_limits = { five_hour: { used_percentage: 93, resets_at: 1798358400 }, seven_day: null };
  const input = { session_id: 's1', session_name: 'Private', cost: { total_cost_usd: 0.5 }, rate_limits };
  expect([readStatusLine(JSON.stringify(input)), readStatusLine('nonsense')]).toEqual([
    { sessionId: 's1', totalUsd: 0.5, windows: [{ name: 'five_hour', utilization: 0.93, resetsAt: 1798358400000 }] },
    undefined,
  ]);
});
