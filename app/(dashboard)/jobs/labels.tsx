import { CalendarX, CircleDashed, CirclePause, CircleSlash, TrendingUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago, TimeUntil } from '@/app/_ui/figures';
import { type BadgeProps, STATUS_BADGES } from '@/app/_ui/status';
import { formatCount, formatElapsed, formatMarkedUsd, plural } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import type { Output } from '@/lib/jobs/output';
import type { Schedule } from '@/lib/jobs/schedule';
import type { ExecutionSummary } from '@/lib/views/jobs/executions';
import type { JobSummary } from '@/lib/views/jobs/list';

export const JOB_BADGES: Record<JobSummary['state'], BadgeProps> = {
  ...STATUS_BADGES,
  new: { label: 'Not run yet', tone: 'neutral', icon: CircleDashed },
  paused: { label: 'Paused', tone: 'neutral', icon: CirclePause },
  missed: { label: 'Missed', tone: 'bad', icon: CalendarX },
  no_output: { label: 'No output', tone: 'caution', icon: CircleSlash },
  regressed: { label: 'Regressed', tone: 'caution', icon: TrendingUp },
};

export const jobApiPath = (project: string, name: string): string =>
  `/projects/${encodeURIComponent(project)}/jobs/${encodeURIComponent(name)}`;

export function describeSchedule({ cron, everySeconds, timeZone }: Schedule): string {
  if (cron !== null) return `${cron} (${timeZone})`;
  return everySeconds === null ? 'No schedule' : `Every ${formatElapsed(everySeconds * SECOND)}`;
}

export function describeOutput({ pullRequests, commits, filesChanged, linesAdded, linesRemoved }: Output): string {
  const parts = [
    pullRequests.length > 0 && plural(pullRequests.length, 'pull request'),
    commits > 0 && plural(commits, 'commit'),
    filesChanged > 0 && `+${formatCount(linesAdded)} −${formatCount(linesRemoved)} lines`,
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing';
}

export const formatCostOf = ({ costUsd, estimated }: ExecutionSummary): string =>
  formatMarkedUsd(costUsd, { estimated, unpriced: false, listCostUsd: costUsd });

/** Formats a figure that a job may not have yet. */
export const orDash = (value: number | null, format: (value: number) => string): string =>
  value === null ? '–' : format(value);

export function DueTime({ job: { dueAt, state } }: { job: JobSummary }): ReactNode {
  if (dueAt === null) return '–';
  return state === 'missed' ? (
    <span className="text-bad">
      <Ago at={dueAt} />
    </span>
  ) : (
    <TimeUntil at={dueAt} />
  );
}
