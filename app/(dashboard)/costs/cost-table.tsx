import type { ReactNode } from 'react';
import { Money, TokenCount } from '@/app/_ui/figures';
import { type Column, Table } from '@/app/_ui/table';
import { cacheHitRate, TOKEN_KINDS } from '@/app/_ui/tokens-by-kind';
import type { CostGroup } from '@/lib/costs/read/report';
import { formatPercent } from '@/lib/format';

interface CostTableProps {
  title: string;
  groups: CostGroup[];
  totalUsd: number;
  name(group: CostGroup): ReactNode;
}

const DETAIL = { className: 'w-26 text-soft max-lg:hidden', numeric: true };

export function CostTable({ title, groups, totalUsd, name }: CostTableProps): ReactNode {
  const columns: Column<CostGroup>[] = [
    { title, cell: name },
    ...TOKEN_KINDS.map(({ kind, label }) => ({
      ...DETAIL,
      title: label,
      cell: (group: CostGroup) => <TokenCount count={group.tokens[kind]} />,
    })),
    { ...DETAIL, title: 'Cache hit rate', cell: (group) => cacheHitRate(group.tokens) },
    { ...DETAIL, title: 'At list prices', cell: (group) => <Money of={group} figure="listCostUsd" /> },
    {
      title: 'Share',
      className: 'w-18 text-soft',
      numeric: true,
      cell: (group) => formatPercent(group.costUsd / (totalUsd || 1)),
    },
    { title: 'Cost', className: 'w-26', numeric: true, cell: (group) => <Money of={group} /> },
  ];
  return <Table columns={columns} rows={groups} keyOf={(group) => group.key} />;
}
