import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { exactTime } from '@/app/_ui/figures';
import { STATUS_BADGES } from '@/app/_ui/status';
import { TONE_TEXT } from '@/app/_ui/tone';
import { formatUsd } from '@/lib/base/format';
import { executionPath } from '@/lib/base/paths';
import type { JobSummary } from '@/lib/views/jobs/list';

/** Shows the latest executions, oldest first. A failure is taller, so that colour is not its only sign. */
export function ExecutionStrip({ recent }: Pick<JobSummary, 'recent'>): ReactNode {
  const failures = recent.filter(({ status }) => STATUS_BADGES[status].tone === 'bad').length;
  return (
    <div className="flex h-5 items-end">
      <span className="sr-only">{`${failures} of the last ${recent.length} failed`}</span>
      {recent.toReversed().map(({ id, status, startedAt, costUsd }) => {
        const { label, tone } = STATUS_BADGES[status];
        return (
          // The job's page lists the same executions for the keyboard and for screen readers.
          <Link
            key={id}
            aria-hidden
            tabIndex={-1}
            prefetch={false}
            href={executionPath(id)}
            title={`${label}, ${formatUsd(costUsd)}\n${exactTime(startedAt)}`}
            className={clsx('relative flex h-full items-end px-px hover:opacity-60', TONE_TEXT[tone])}
          >
            <span className={clsx('w-1.5 rounded-xs bg-current', tone === 'bad' ? 'h-5' : 'h-3')} />
          </Link>
        );
      })}
    </div>
  );
}
