import type { ReactNode } from 'react';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, Table } from '@/app/_ui/table';
import { TOKEN_KINDS } from '@/app/_ui/tokens-by-kind';
import { formatShare } from '@/lib/base/format';
import type { CostFigures } from '@/lib/costs/figures';
import { type KindSpend, spendByKind } from '@/lib/views/costs/breakdown';
import type { CostView } from './use-cost-view';

const labelOf = ({ kind }: KindSpend): string => TOKEN_KINDS.find((one) => one.kind === kind)?.label ?? 'Web search';

export function KindsPanel({ view, total }: { view: CostView; total: CostFigures }): ReactNode {
  const columns: Column<KindSpend>[] = [
    { title: 'Kind', cell: labelOf },
    {
      title: 'Tokens',
      className: 'w-17 text-soft',
      numeric: true,
      cell: (row) => row.tokens !== null && <TokenCount count={row.tokens} />,
    },
    { title: 'Cost', className: 'w-24', numeric: true, cell: ({ dollars }) => <Money of={total} dollars={dollars} /> },
    {
      title: 'Share',
      className: 'w-18 text-soft',
      numeric: true,
      cell: ({ dollars }) => formatShare(dollars, total.listCostUsd),
    },
  ];
  return (
    <Panel
      title="By kind"
      aside={
        <>
          At list prices
          <ExportLinks what="the kinds" path="/costs/review" params={{ ...view.scope, table: 'kinds' }} />
        </>
      }
    >
      <Table columns={columns} rows={spendByKind(total)} keyOf={({ kind }) => kind} />
      <PanelNote>
        Every step sends the whole conversation again, so most tokens are cache reads. They are also the cheapest kind.
      </PanelNote>
    </Panel>
  );
}
