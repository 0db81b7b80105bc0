import { formatDuration, formatPercent, formatUsd } from '@/lib/base/format';
import { type JobProblem, RECENT_ENDS, RECENT_SUCCESSES } from '@/lib/jobs/problems';
import { loadProblems } from '@/lib/jobs/store/jobs';
import { defineRule } from '../rule';
import { aboutJob, closeAfterLastExecution, whileRecent } from './shared/job';

export const isRegression = (problem: JobProblem, factor: number): boolean =>
  'usual' in problem && (problem.code === 'failing' || problem.recent >= problem.usual * factor);

export const regressed = defineRule({
  kind: 'regressed',
  label: 'Regressed',
  firesWhen: 'A job’s cost, duration or failure rate has risen well above its own history.',
  severity: 'warning',
  thresholds: {
    factor: { label: 'Cost or duration, against the usual', unit: 'times', default: 2, min: 1.1, max: 100 },
    closeAfterSeconds: closeAfterLastExecution,
  },

  query: async ({ db, configIn, now }) =>
    (await loadProblems(db, ['costlier', 'slower', 'failing'])).flatMap(({ problem, ...job }) => {
      const config = configIn(job.project);
      if (!isRegression(problem, config.factor)) return [];
      const subject = `job ${job.name} ${problem.code}`;
      return whileRecent(problem.at, config, now).map((times) => ({
        ...aboutJob(job),
        ...times,
        subject,
        evidence: problem,
      }));
    }),

  describe({ code, recent, usual }) {
    if (code === 'failing')
      return `${Math.round(recent * RECENT_ENDS)} of the job’s last ${RECENT_ENDS} executions failed; usually ${formatPercent(usual)} do`;
    const [verb, format] = code === 'costlier' ? ['cost', formatUsd] : ['took', formatDuration];
    return `The job’s last ${RECENT_SUCCESSES} executions ${verb} about ${format(recent)} each; the usual is ${format(usual)}`;
  },
  advise: () => 'Open the job’s page, which marks where its model, CLI version or MCP servers changed.',
});
