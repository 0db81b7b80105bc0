import { expect, test } from 'vitest';
import { MINUTE } from '@/lib/base/time';
import { sumOutputs } from '@/lib/jobs/output';
import { problemsOf } from '@/lib/jobs/problems';

const USUAL = {
  status: 'succeeded',
  startedAt: 0,
  endedAt: 5 * MINUTE,
  costUsd: 1,
  output: sumOutputs([]),
  isOutputKnown: true,
};
const times = (count, fields) => Array(count).fill({ ...USUAL, ...fields });
const codesOf = (history, expected = null) => problemsOf(history.flat(), expected).map(({ code }) => code);
const FAILED = { status: 'failed', reason: { code: 'session' }, hasSessionAlert: true };

test.each([
  ['three costly executions after ten usual ones', [times(3, { costUsd: 3 }), times(10)], ['costlier']],
  ['three slow ones', [times(3, { endedAt: 20 * MINUTE }), times(10)], ['slower']],
  ['three failures in five', [times(3, FAILED), times(12)], ['failing']],
  ['too little history', [times(3, { costUsd: 3 }), times(9)], []],
  ['two costly ones', [times(2, { costUsd: 30 }), times(20)], []],
  ['a cost that the job has often had', [times(3, { costUsd: 3 }), times(7), times(3, { costUsd: 3 })], []],
  ['a rise of a few cents', [times(3, { costUsd: 0.05 }), times(10, { costUsd: 0.01 })], []],
  ['failures in a job that often fails', [times(3, FAILED), times(8), times(4, FAILED)], []],
  ['executions that people stopped', [times(5, { status: 'interrupted' }), times(12)], []],
])('a history with %s is judged against its own past', (_what, history, codes) => {
  expect(codesOf(history)).toEqual(codes);
});

test('an edit is a change and not a commit, and a commit is not a pull request', () => {
  const metBy = (output) =>
    ['change', 'commit', 'pull_request'].filter(
      (expected) => codesOf(times(1, { output: { ...USUAL.output, ...output } }), expected).length === 0,
    );
  expect([metBy({}), metBy({ filesChanged: 1 }), metBy({ commits: 1 }), metBy({ pullRequests: [{}] })]).toEqual([
    [],
    ['change'],
    ['change', 'commit'],
    ['change', 'pull_request'],
  ]);
});

test('an execution whose tool calls were not seen is not said to have no output', () => {
  expect(codesOf(times(1, { isOutputKnown: false }), 'commit')).toEqual([]);
});
