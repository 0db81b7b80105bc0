import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { nameOfRemote } from '@/agent/host/git';
import { locator } from '@/agent/host/project';
import { found, scratch } from '../../support/scope';

const projectOf = (cwd) => locator({})(cwd).project;

test.each([
  'https://github.com/acme/api.git',
  'https://user:p@ss@github.com/acme/api/',
  'https://github.com/acme/api?access_token=secret',
  'git@github.com:Acme/api.git',
  'https://bitbucket.example.com/scm/acme/api.git',
  'https://dev.example.com/acme/_git/api',
  'ssh://git@example.com:2222/acme/api.git',
])('the remote %s is the project acme/api', (url) => expect(nameOfRemote(url)).toBe('acme/api'));

test.each([
  ['/no/such/api', 'api'],
  ['/no/such/api/.claude/worktrees/brave-otter', 'api'],
  ['C:\\Users\\dev\\api', 'api'],
])('%s, which is not on this machine, is the project %s', (cwd, project) => expect(projectOf(cwd)).toBe(project));

describe.skipIf(!found.tools.includes('git'))('in a repository', () => {
  function checkouts(remote) {
    const home = scratch();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: home,
        env: { PATH: process.env.PATH, HOME: home },
        stdio: 'pipe',
      });
    git('init', '--initial-branch=main', 'shop');
    git('-C', 'shop', 'commit', '--allow-empty', '--message=first');
    if (remote) git('-C', 'shop', 'remote', 'add', 'origin', remote);
    git('-C', 'shop', 'worktree', 'add', '../feature-x');
    git('clone', 'shop', 'second-clone');
    fs.mkdirSync(path.join(home, 'shop/src'));
    return ['shop', 'shop/src', 'feature-x', 'second-clone'].map((folder) => path.join(home, folder));
  }

  test.each([
    ['https://token@github.com/acme/api.git', 'acme/api'],
    [undefined, 'shop'],
  ])('with the remote %s, subfolders, worktrees and clones are all %s', (remote, project) => {
    expect(checkouts(remote).map(projectOf)).toEqual(Array(4).fill(project));
  });

  test('a live run takes its worktree’s branch, and --project wins', () => {
    const cwd = checkouts()[2];
    expect(locator({ project: 'named', live: { cwd } })(cwd)).toEqual({
      project: 'named',
      projectFrom: 'flag',
      branch: 'feature-x',
    });
  });
});
