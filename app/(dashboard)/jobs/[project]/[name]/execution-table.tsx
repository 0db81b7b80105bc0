import type { ReactNode } from 'react';
import { Ago, exactTime } from '@/app/_ui/figures';
import { Sentence } from '@/app/_ui/sentence';
import { Badge, STATUS_BADGES } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { formatCount, formatElapsed } from '@/lib/base/format';
import { executionPath } from '@/lib/base/paths';
import type { ExecutionSummary } from '@/lib/views/jobs/executions';
import { describeOutput, formatCostOf, orDash } from '../../labels';

type Row = ExecutionSummary & { change?: string };

function Outcome({ row: { reason, output, change } }: { row: Row }): ReactNode {
  return (
    <>
      {reason ? <Sentence>{reason}</Sentence> : <span className="text-soft">{describeOutput(output)}</span>}
      {change && <p className="whitespace-normal text-faint text-small">{change}</p>}
    </>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    title: 'Status',
    className: 'md:w-34',
    cell: (row) => (
      <>
        <RowLink href={executionPath(row.id)} title={exactTime(row.startedAt)}>
          <Badge {...STATUS_BADGES[row.status]} />
        </RowLink>
        <div className="whitespace-normal text-small md:hidden">
          <Outcome row={row} />
        </div>
      </>
    ),
  },
  { title: 'Output or reason', className: 'max-md:hidden', cell: (row) => <Outcome row={row} /> },
  { title: 'Host', className: 'w-40 text-soft max-lg:hidden', cell: (row) => row.host },
  {
    title: 'Sessions',
    className: 'w-22 text-soft max-lg:hidden',
    numeric: true,
    cell: (row) => formatCount(row.sessionIds.length),
  },
  {
    title: 'Duration',
    className: 'w-26 text-soft max-md:hidden',
    numeric: true,
    cell: (row) => orDash(row.durationMs, formatElapsed),
  },
  { title: 'Cost', className: 'w-22', numeric: true, cell: formatCostOf },
  { title: 'Started', className: 'w-28 text-faint', numeric: true, cell: (row) => <Ago at={row.startedAt} /> },
];

export function ExecutionTable({
  executions,
  changes,
}: {
  executions: ExecutionSummary[];
  changes: Map<string, string>;
}): ReactNode {
  const rows = executions.map((execution) => ({ ...execution, change: changes.get(execution.id) }));
  return <Table columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />;
}
