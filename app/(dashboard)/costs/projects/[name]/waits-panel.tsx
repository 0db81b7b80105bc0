'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, Table } from '@/app/_ui/table';
import { formatCount, formatDuration, plural } from '@/lib/base/format';
import type { WaitReport } from '@/lib/views/sessions/waits';
import type { CostView } from '../../use-cost-view';

const COLUMNS: Column<WaitReport['projects'][number]['tools'][number]>[] = [
  { title: 'Asked about', cell: ({ tool }) => tool ?? 'Not known' },
  { title: 'Times', className: 'w-20', numeric: true, cell: ({ waits }) => formatCount(waits) },
  { title: 'Waited', className: 'w-28', numeric: true, cell: ({ waitedMs }) => formatDuration(waitedMs) },
];

export function WaitsPanel({ view }: { view: CostView }): ReactNode {
  const [project] = useApi<WaitReport>('/waits', view.scope, { isCostly: true }).data?.projects ?? [];
  return (
    project && (
      <Panel
        title="Waiting for a person"
        aside={`${formatDuration(project.waitedMs)} in ${plural(project.waits, 'wait')}`}
      >
        <Table columns={COLUMNS} rows={project.tools} keyOf={({ tool }) => tool ?? ''} />
        <PanelNote>
          A permission rule in Claude Code’s settings saves the wait for a call that is always allowed.
        </PanelNote>
      </Panel>
    )
  );
}
