'use client';

import { useRouter } from 'next/navigation';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { send, useApi } from '@/app/_data/api';
import { viewerTimeZone } from '@/app/_data/days';
import { IfMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { ActionButton } from '@/app/_ui/action-button';
import { Command } from '@/app/_ui/command';
import { TextLink } from '@/app/_ui/controls';
import { DialogButton } from '@/app/_ui/dialog';
import { Empty } from '@/app/_ui/empty';
import { Loaded } from '@/app/_ui/loaded';
import { Notice } from '@/app/_ui/notice';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel, Stat, Stats } from '@/app/_ui/panel';
import { Sentence } from '@/app/_ui/sentence';
import { Badge } from '@/app/_ui/status';
import type { Alert } from '@/lib/alerts/present';
import { formatElapsed, formatPercent, formatUsd, plural } from '@/lib/base/format';
import { alertPath, withParams } from '@/lib/base/paths';
import { SECOND } from '@/lib/base/time';
import type { Page } from '@/lib/query/paging';
import type { ExecutionSummary } from '@/lib/views/jobs/executions';
import type { JobDetail } from '@/lib/views/jobs/list';
import { shellQuote } from '@/lib/wire/shell';
import { SilenceButton } from '../../../alerts/silence-button';
import { JobForm } from '../../job-form';
import { DueTime, describeOutput, describeSchedule, JOB_BADGES, jobApiPath, orDash } from '../../labels';
import { ExecutionTable } from './execution-table';
import { HistoryChart } from './history-chart';
import { setupChanges } from './setup-changes';

type JobProps = { job: JobDetail };

const DELETE_WARNING =
  'Its schedule and executions go, and its sessions and costs stay. It comes back if it runs again.';

function Actions({ job }: JobProps): ReactNode {
  const router = useRouter();
  const path = jobApiPath(job.project, job.name);
  const pause = useAction(() => send('PATCH', path, { paused: !job.paused }));
  const remove = useAction(() => send('DELETE', path).then(() => router.replace('/jobs')));
  return (
    <>
      <DialogButton label="Schedule…" title={`Schedule of ${job.name}`}>
        {(close) => <JobForm job={job} onDone={close} />}
      </DialogButton>
      <ActionButton action={pause}>{job.paused ? 'Resume' : 'Pause'}</ActionButton>
      <ActionButton action={remove} question={`Delete ${job.name}? ${DELETE_WARNING}`}>
        Delete
      </ActionButton>
    </>
  );
}

function OpenAlerts({ job: { project, name } }: JobProps): ReactNode {
  const query = useApi<Page<Alert>>(
    '/alerts',
    { project, job: name, state: 'firing,acknowledged', limit: 5 },
    { isCostly: true },
  );
  return query.data?.items.map(({ id, what }) => (
    <Notice key={id} tone="caution">
      <TextLink quiet href={alertPath(id)}>
        <Sentence>{what}</Sentence>
      </TextLink>
    </Notice>
  ));
}

function Figures({ job }: JobProps): ReactNode {
  const grace = job.dueAt && `, with ${formatElapsed(job.graceSeconds * SECOND)} of grace`;
  const filter = { project: job.project, job: job.name };
  return (
    <Stats>
      <Stat label={job.state === 'missed' ? 'Was due' : 'Next due'} note={`${describeSchedule(job)}${grace ?? ''}`}>
        <DueTime job={job} />
      </Stat>
      <Stat label="Success rate" note={`Of the last ${plural(job.recent.length, 'execution')}`}>
        <TextLink quiet href={withParams('/sessions', filter)}>
          {orDash(job.successRate, formatPercent)}
        </TextLink>
      </Stat>
      <Stat label="Usual cost" note="The median of those that succeeded">
        <TextLink quiet href={withParams('/costs', filter)}>
          {orDash(job.usualCostUsd, formatUsd)}
        </TextLink>
      </Stat>
      <Stat label="Usual duration" note={`They produced: ${describeOutput(job.output).toLowerCase()}`}>
        {orDash(job.usualDurationMs, formatElapsed)}
      </Stat>
    </Stats>
  );
}

function History({ job: { project, name } }: JobProps): ReactNode {
  const [cursor, setCursor] = useQueryState('cursor');
  const query = useApi<Page<ExecutionSummary>>(
    `${jobApiPath(project, name)}/executions`,
    { cursor },
    { isCostly: true },
  );
  return (
    <Loaded query={query}>
      {({ items, nextCursor }) => {
        if (items.length === 0)
          return (
            <Empty title="This job has not run yet">
              <Command>{`runvigil run --project ${shellQuote(project)} --job ${shellQuote(name)} -- claude -p "…"`}</Command>
            </Empty>
          );
        const changes = setupChanges(items);
        return (
          <>
            <HistoryChart executions={items} changes={changes} />
            <Panel title="Executions">
              <ExecutionTable executions={items} changes={changes} />
            </Panel>
            <Pager cursor={cursor} nextCursor={nextCursor} onChange={setCursor} />
          </>
        );
      }}
    </Loaded>
  );
}

export function JobView({ project, name }: { project: string; name: string }): ReactNode {
  const query = useApi<JobDetail>(jobApiPath(project, name), { timeZone: viewerTimeZone() });
  return (
    <Loaded query={query} list={{ href: '/jobs', label: 'Go to the jobs' }}>
      {(job) => (
        <>
          <PageHeader
            title={job.name}
            parent={
              <>
                <TextLink href="/jobs">Jobs</TextLink> /{' '}
                <TextLink href={withParams('/jobs', { project: job.project })}>{job.project}</TextLink>
              </>
            }
          >
            <span data-testid="job-state" className="mr-2">
              <Badge {...JOB_BADGES[job.state]} />
            </span>
            <SilenceButton suggested={{ project: job.project, job: job.name, host: null, kind: null }} />
            <IfMay right="manage">
              <Actions job={job} />
            </IfMay>
          </PageHeader>
          <OpenAlerts job={job} />
          <Figures job={job} />
          <History job={job} />
        </>
      )}
    </Loaded>
  );
}
