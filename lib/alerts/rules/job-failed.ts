import { describeExecutionReason } from '@/lib/jobs/execution';
import { loadProblems } from '@/lib/jobs/store/jobs';
import { defineRule } from '../rule';
import { aboutJob, closeAfterLastExecution, whileRecent } from './shared/job';

export const jobFailed = defineRule({
  kind: 'job_failed',
  label: 'Job failed',
  firesWhen: 'An execution of a job fails, and none of its sessions has an alert that says so.',
  severity: 'warning',
  thresholds: { closeAfterSeconds: closeAfterLastExecution },
  lifecycle: { resolvesAtOnce: true },

  query: async ({ db, configIn, now }) =>
    (await loadProblems(db, ['execution_failed'])).flatMap(({ problem, ...job }) =>
      whileRecent(problem.at, configIn(job.project), now).map((times) => ({
        ...aboutJob(job),
        ...times,
        evidence: problem,
      })),
    ),

  describe: ({ reason }) => `The job failed. ${describeExecutionReason(reason)}`,
  advise: () => 'Read the log of the script or the CI run. The fault is outside the sessions, so they do not show it.',
});
