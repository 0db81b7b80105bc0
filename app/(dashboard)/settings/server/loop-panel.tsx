'use client';

import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { type Column, Table } from '@/app/_ui/table';
import type { LoopStatus } from '@/lib/pipeline/loops/records';
import type { Page } from '@/lib/query/paging';

const BADGES: Record<LoopStatus['state'], BadgeProps> = {
  ok: { label: 'Working', tone: 'good', icon: CircleCheck },
  failing: { label: 'Failing', tone: 'caution', icon: TriangleAlert },
  late: { label: 'Stopped', tone: 'bad', icon: CircleX },
};

function LoopCell({ loop: { label, failedAt, error } }: { loop: LoopStatus }): ReactNode {
  return (
    <div className="wrap-anywhere whitespace-normal">
      {label}
      {failedAt && (
        <p className="text-faint text-small">
          Last failed <Ago at={failedAt} />: {error}
        </p>
      )}
    </div>
  );
}

const COLUMNS: Column<LoopStatus>[] = [
  { title: 'Loop', cell: (loop) => <LoopCell loop={loop} /> },
  { title: 'State', className: 'w-28 align-top', cell: ({ state }) => <Badge {...BADGES[state]} /> },
  {
    title: 'Last success',
    className: 'w-30 align-top text-soft',
    numeric: true,
    cell: ({ succeededAt }) => (succeededAt ? <Ago at={succeededAt} /> : 'Not yet'),
  },
];

export function LoopPanel(): ReactNode {
  const query = useApi<Page<LoopStatus>>('/loops', undefined, { hasRelativeTimes: true, isCostly: true });
  return (
    <Panel title="Background loops">
      <Loaded query={query}>
        {({ items }) => <Table columns={COLUMNS} rows={items} keyOf={({ name }) => name} />}
      </Loaded>
    </Panel>
  );
}
