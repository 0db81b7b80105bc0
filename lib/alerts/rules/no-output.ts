import { NEXT_CI_STEP_MS } from '@/lib/jobs/problems';
import type { Expectation } from '@/lib/jobs/settings';
import { loadProblems } from '@/lib/jobs/store/jobs';
import { defineRule } from '../rule';
import { aboutJob, closeAfterLastExecution, whileRecent } from './shared/job';

const WITHOUT: Record<Expectation, string> = {
  change: 'changing anything',
  commit: 'a commit',
  pull_request: 'a pull request',
};

export const noOutput = defineRule({
  kind: 'no_output',
  label: 'No output',
  firesWhen: 'An execution succeeds without the change, commit or pull request that its job expects.',
  severity: 'warning',
  thresholds: { closeAfterSeconds: closeAfterLastExecution },
  lifecycle: { resolvesAtOnce: true },

  query: async ({ db, configIn, now }) =>
    (await loadProblems(db, ['no_output'])).flatMap(({ problem, ...job }) =>
      whileRecent(problem.at, configIn(job.project), now).map((times) => ({
        ...aboutJob(job),
        ...times,
        evidence: problem,
        dueAt: problem.isCi ? problem.at + NEXT_CI_STEP_MS : undefined,
      })),
    ),

  describe: ({ expect }) => `The job succeeded without ${WITHOUT[expect]}`,
  advise: () =>
    'Read the last answer of its session. It may have asked a question, lacked a permission, or found nothing to do.',
});
