import type { ReactNode } from 'react';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Panel, Remark } from '@/app/_ui/panel';
import { type Column, Table } from '@/app/_ui/table';
import { TOKEN_KINDS } from '@/app/_ui/tokens-by-kind';
import type { CostFigures } from '@/lib/costs/figures';
import { formatShare } from '@/lib/format';

interface KindRow {
  label: string;
  tokens?: number;
  dollars: number;
}

export function KindsPanel({ total }: { total: CostFigures }): ReactNode {
  const { tokens, listUsdByKind, listCostUsd } = total;
  const rows: KindRow[] = [
    ...TOKEN_KINDS.map(({ kind, label }) => ({ label, tokens: tokens[kind], dollars: listUsdByKind[kind] })),
    ...(listUsdByKind.webSearches > 0 ? [{ label: 'Web search', dollars: listUsdByKind.webSearches }] : []),
  ];
  const columns: Column<KindRow>[] = [
    { title: 'Kind', cell: ({ label }) => label },
    {
      title: 'Tokens',
      className: 'w-17 text-soft',
      numeric: true,
      cell: (row) => row.tokens !== undefined && <TokenCount count={row.tokens} />,
    },
    { title: 'Cost', className: 'w-25', numeric: true, cell: ({ dollars }) => <Money of={total} dollars={dollars} /> },
    {
      title: 'Share',
      className: 'w-16 text-soft',
      numeric: true,
      cell: ({ dollars }) => formatShare(dollars, listCostUsd),
    },
  ];
  return (
    <Panel title="By kind" aside="At list prices">
      <Table columns={columns} rows={rows} keyOf={({ label }) => label} />
      <Remark>
        Every step sends the whole conversation again, so most tokens are cache reads. They are also the cheapest kind.
      </Remark>
    </Panel>
  );
}
