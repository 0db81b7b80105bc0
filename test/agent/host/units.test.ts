import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastingNodePath } from '@/agent/host/self';
import { launchdUnit, systemdUnit } from '@/agent/host/units';
import { ROOT } from '../../support/paths';
import { start } from '../../support/processes';
import { found, scratch } from '../../support/scope';

const SERVICE = {
  command: [process.execPath, '/a folder/runvigil.cjs', 'watch', '/logs/100% "$real"'],
  variables: { RUNVIGIL_HOME: '/a folder' },
  userHome: '/home/dev',
};

test('Homebrew’s Node is named by the link that survives an upgrade', () => {
  const prefix = scratch();
  const versioned = path.join(prefix, 'Cellar/node@22/22.11.0_1/bin/node');
  fs.mkdirSync(path.dirname(versioned), { recursive: true });
  fs.writeFileSync(versioned, '');
  expect(lastingNodePath(versioned)).toBe(versioned);

  fs.mkdirSync(path.join(prefix, 'opt'));
  fs.symlinkSync('../Cellar/node@22/22.11.0_1', path.join(prefix, 'opt/node@22'));
  expect(lastingNodePath(versioned)).toBe(path.join(prefix, 'opt/node@22/bin/node'));
});

test('a launchd service is unloaded before it is loaded again', () => {
  expect(launchdUnit(SERVICE).start).toEqual([
    expect.stringContaining('launchctl bootout gui/$(id -u)/dev.runvigil.watch'),
    expect.stringContaining('launchctl bootstrap gui/$(id -u) /home/dev/Library/LaunchAgents/'),
  ]);
});

describe.skipIf(!found.tools.includes('systemd-analyze'))('systemd-analyze', () => {
  test.each([
    ['the server’s', fs.readFileSync(path.join(ROOT, 'deploy/runvigil.service'), 'utf8')],
    ['the agent’s', systemdUnit(SERVICE).text],
  ])('finds nothing wrong with %s unit', async (_whose, text) => {
    const file = path.join(scratch(), 'runvigil.service');
    fs.writeFileSync(file, text);
    const { code, stderr } = await start('systemd-analyze', ['verify', file]).exited;
    // A misspelt setting is only a warning, and warnings about the machine's own units are not ours.
    expect({ code, warnings: stderr.split('\n').filter((line) => line.includes('runvigil.service')) }).toEqual({
      code: 0,
      warnings: [],
    });
  });
});
