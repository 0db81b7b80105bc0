'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { IfMay } from '@/app/_data/rights';
import { Command } from '@/app/_ui/command';
import { DialogButton } from '@/app/_ui/dialog';
import { Empty } from '@/app/_ui/empty';
import { FilterSelect } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { Badge } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { formatElapsed, formatPercent, formatUsd } from '@/lib/base/format';
import { jobPath } from '@/lib/base/paths';
import type { Page } from '@/lib/query/paging';
import type { JobSummary } from '@/lib/views/jobs/list';
import { ExecutionStrip } from './execution-strip';
import { JobForm } from './job-form';
import { DueTime, describeOutput, describeSchedule, JOB_BADGES, jobApiPath, orDash } from './labels';

function Name({ job }: { job: JobSummary }): ReactNode {
  return (
    <>
      <RowLink href={jobPath(job.project, job.name)} title={describeSchedule(job)}>
        <span className="mr-2 font-medium">{job.name}</span> <span className="text-soft">{job.project}</span>
      </RowLink>
      <div className="flex items-end justify-between text-small md:hidden">
        <Badge {...JOB_BADGES[job.state]} />
        <ExecutionStrip recent={job.recent} />
      </div>
    </>
  );
}

const FIGURE = { className: 'w-24 max-lg:hidden', numeric: true };

const COLUMNS: Column<JobSummary>[] = [
  { title: 'State', className: 'w-34 max-md:hidden', cell: (job) => <Badge {...JOB_BADGES[job.state]} /> },
  { title: 'Job', className: 'max-md:px-gutter', cell: (job) => <Name job={job} /> },
  { title: 'Last executions', className: 'w-45 max-md:hidden', cell: (job) => <ExecutionStrip recent={job.recent} /> },
  { title: 'Next due', className: 'w-32 text-soft max-md:hidden', numeric: true, cell: (job) => <DueTime job={job} /> },
  { ...FIGURE, title: 'Success', cell: (job) => orDash(job.successRate, formatPercent) },
  { ...FIGURE, title: 'Usual cost', cell: (job) => orDash(job.usualCostUsd, formatUsd) },
  { ...FIGURE, title: 'Usual time', cell: (job) => orDash(job.usualDurationMs, formatElapsed) },
  {
    title: 'Output',
    className: 'w-80 pl-6 text-soft max-xl:hidden',
    cell: (job) => (job.recent.length > 0 ? describeOutput(job.output) : '–'),
  },
];

function NoJobs({ project }: { project: string | null }): ReactNode {
  return (
    <Empty title={project ? `${project} has no jobs` : 'No jobs yet'}>
      <p>Give work that recurs a name. In CI, the workflow’s own name is used.</p>
      <Command>runvigil run --job nightly -- claude -p "Update the changelog"</Command>
    </Empty>
  );
}

export function JobsView(): ReactNode {
  const [view, setView] = useQueryStates({ project: parseAsString, cursor: parseAsString });
  const query = useApi<Page<JobSummary>>('/jobs', view, { isCostly: true });
  return (
    <>
      <PageHeader title="Jobs">
        <FilterSelect of="project" value={view.project} onChange={(project) => setView({ project, cursor: null })} />
        <IfMay right="manage">
          <DialogButton label="Add a job…" title="Add a job that has not run yet">
            {(close) => <JobForm onDone={close} />}
          </DialogButton>
        </IfMay>
      </PageHeader>
      <Panel title={view.cursor ? 'Further jobs' : 'By project'} aside="Figures cover the last 20 executions">
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? (
              <Table columns={COLUMNS} rows={items} keyOf={({ project, name }) => jobApiPath(project, name)} />
            ) : (
              <NoJobs project={view.project} />
            )
          }
        </Loaded>
      </Panel>
      <Pager
        cursor={view.cursor}
        nextCursor={query.data?.nextCursor}
        labels={['First', 'Next']}
        onChange={(cursor) => setView({ cursor }, { scroll: true })}
      />
    </>
  );
}
