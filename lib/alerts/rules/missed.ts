import { formatDuration, formatUtc } from '@/lib/base/format';
import { loadMissedJobs } from '@/lib/jobs/store/jobs';
import { defineRule } from '../rule';
import { aboutJob } from './shared/job';

export const missed = defineRule({
  kind: 'missed',
  label: 'Missed',
  firesWhen: 'A job with a schedule has not started by its time, plus its grace time.',
  severity: 'warning',
  thresholds: {},
  lifecycle: { resolvesAtOnce: true },

  query: async ({ db, now }) =>
    (await loadMissedJobs(db)).map((job) => ({
      ...aboutJob(job),
      evidence: { code: 'missed' },
      since: job.dueAt ?? now,
    })),

  describe: (_evidence, { since, now }) =>
    `The job was due at ${formatUtc(since)}, and had not started ${formatDuration(now - since)} later`,
  advise: () =>
    'Check that its scheduler and its machine are up, and that the agent there can reach the server. Pause the job if it is off on purpose.',
});
