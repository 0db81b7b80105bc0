'use client';

import { type ReactNode, useState } from 'react';
import { useApi } from '@/app/_data/api';
import { TextLink } from '@/app/_ui/controls';
import { Money } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { PullRequestLink } from '@/app/_ui/pull-request-link';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { formatCount, formatShare } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import type { CostFigures } from '@/lib/costs/figures';
import type { Page } from '@/lib/query/paging';
import { describeLines } from '@/lib/views/output/describe';
import type { PullRequestCost } from '@/lib/views/output/pull-requests';
import type { OutputReport } from '@/lib/views/output/report';
import type { CostView } from './use-cost-view';

const ROWS_SHOWN = 8;

export function OutputPanel({ view, total }: { view: CostView; total: CostFigures }): ReactNode {
  const { scope, sessionsHref, dollarsOf } = view;
  const query = useApi<OutputReport>('/costs/output', scope, { isCostly: true });
  const columns: Column<OutputReport['projects'][number]>[] = [
    { title: 'Project', cell: ({ project }) => <RowLink href={sessionsHref({ project })}>{project}</RowLink> },
    { title: 'Pull requests', className: 'w-24', numeric: true, cell: (row) => formatCount(row.pullRequests) },
    { title: 'Commits', className: 'w-20 max-sm:hidden', numeric: true, cell: (row) => formatCount(row.commits) },
    { title: 'Files', className: 'w-16 max-sm:hidden', numeric: true, cell: (row) => formatCount(row.filesChanged) },
    { title: 'Lines', className: 'w-36', numeric: true, cell: describeLines },
  ];
  return (
    <Panel title="What came of it">
      <Loaded query={query}>
        {({ projects, withoutOutput }) => (
          <>
            {projects.length > 0 ? (
              <Table columns={columns} rows={projects.slice(0, ROWS_SHOWN)} keyOf={({ project }) => project} />
            ) : (
              <PanelNote>
                No session that ended in this range edited a file, committed or opened a pull request.
              </PanelNote>
            )}
            <PanelNote>
              <TextLink href={sessionsHref({ measure: 'no_output' })}>Runs that produced nothing</TextLink> cost{' '}
              <Money of={withoutOutput} dollars={dollarsOf(withoutOutput)} /> (
              {formatShare(dollarsOf(withoutOutput), dollarsOf(total))}).
              {projects.length > ROWS_SHOWN && ' Other projects show their output on their own pages.'}
            </PanelNote>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

/** Give it a `key` that changes with the filters, so that it returns to its first page. */
export function PullRequestPanel({ view: { scope, dollarsOf } }: { view: CostView }): ReactNode {
  const [cursor, setCursor] = useState<string | null>(null);
  const params = { ...scope, limit: ROWS_SHOWN, cursor };
  const query = useApi<Page<PullRequestCost>>('/costs/pull-requests', params, { isCostly: true });
  const columns: Column<PullRequestCost>[] = [
    { title: 'Pull request', cell: ({ url }) => <PullRequestLink url={url} /> },
    {
      title: 'Sessions',
      className: 'w-20',
      numeric: true,
      cell: ({ url, sessions }) => (
        <RowLink href={withParams('/sessions', { pullRequest: url })}>{formatCount(sessions)}</RowLink>
      ),
    },
    { title: 'Cost', className: 'w-24', numeric: true, cell: (row) => <Money of={row} dollars={dollarsOf(row)} /> },
  ];
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <Panel title="Cost by pull request" aside="Over all of its sessions">
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? (
              <Table columns={columns} rows={items} keyOf={({ url }) => url} />
            ) : (
              <PanelNote>No session in this range worked on a pull request.</PanelNote>
            )
          }
        </Loaded>
      </Panel>
      <Pager
        cursor={cursor}
        nextCursor={query.data?.nextCursor}
        labels={['Most expensive', 'Cheaper']}
        onChange={setCursor}
      />
    </div>
  );
}
