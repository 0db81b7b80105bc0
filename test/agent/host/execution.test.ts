import { expect, test } from 'vitest';
import { detectCi } from '@/agent/host/ci';
import { newExecution } from '@/agent/host/execution';

const AGENT = { project: 'shop', privacy: { patterns: [] } };

const AZURE = {
  TF_BUILD: 'True',
  SYSTEM_COLLECTIONURI: 'https://dev.azure.com/acme/',
  SYSTEM_TEAMPROJECT: 'Web Shop',
  BUILD_DEFINITIONNAME: 'Nightly',
  SYSTEM_JOBDISPLAYNAME: 'Fix',
  BUILD_BUILDID: '7',
  BUILD_SOURCEBRANCH: 'refs/heads/fix/tax',
};

test.each([
  [
    'Nightly / fix',
    { GITHUB_ACTIONS: 'true', GITHUB_WORKFLOW: 'Nightly', GITHUB_JOB: 'fix', GITHUB_RUN_ID: '7' },
    { GITHUB_RUN_ATTEMPT: '2' },
  ],
  ['review', { GITLAB_CI: 'true', CI_JOB_NAME: 'review', CI_JOB_ID: '7' }, { CI_JOB_ID: '8' }],
  ['Nightly / Fix', AZURE, { SYSTEM_JOBATTEMPT: '2' }],
  ['audit', { CODEBUILD_BUILD_ID: 'audit:7' }, { CODEBUILD_BUILD_ID: 'audit:8' }],
])('the steps of the CI job %s share an execution, and a retry has its own', (job, env, retry) => {
  const [first, second, retried] = [env, env, { ...env, ...retry }].map((one) => newExecution(AGENT, {}, one));
  expect([first.job, second.id === first.id, retried.id === first.id]).toEqual([job, true, false]);
});

test('outside CI each command is an execution of its own, and an empty name is no job', () => {
  const [first, second] = [{ job: 'nightly' }, { job: '' }].map((options) => newExecution(AGENT, options, {}));
  expect([first.job, second.job, first.id === second.id]).toEqual(['nightly', undefined, false]);
});

test('a run in Azure Pipelines has its branch and its link', () => {
  expect(detectCi(AZURE)).toMatchObject({
    branch: 'fix/tax',
    url: 'https://dev.azure.com/acme/Web%20Shop/_build/results?buildId=7',
  });
});
