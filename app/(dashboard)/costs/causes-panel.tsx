'use client';

import type { ReactNode } from 'react';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money } from '@/app/_ui/figures';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { formatShare } from '@/lib/base/format';
import type { CostFigures } from '@/lib/costs/figures';
import { type CauseSpend, spendByCause } from '@/lib/views/costs/breakdown';
import type { CostReview } from '@/lib/views/costs/review';
import { MEASURE_TEXTS } from './measures';
import type { CostView } from './use-cost-view';

export function CausesPanel({
  view,
  total,
  review,
}: {
  view: CostView;
  total: CostFigures;
  review: CostReview;
}): ReactNode {
  const { state, scope, sessionsHref } = view;
  const columns: Column<CauseSpend>[] = [
    {
      title: 'Cause',
      className: 'whitespace-normal!',
      cell: ({ cause: measure }) => (
        <>
          <RowLink href={sessionsHref({ measure })}>
            <span className="font-medium">{MEASURE_TEXTS[measure].title}</span>
          </RowLink>
          <p className="text-faint text-small">{MEASURE_TEXTS[measure].method}</p>
        </>
      ),
    },
    {
      title: 'Share',
      className: 'w-16 align-top text-soft max-sm:hidden',
      numeric: true,
      cell: ({ dollars, whole }) => formatShare(dollars, whole),
    },
    {
      title: 'Cost',
      className: 'w-26 align-top',
      numeric: true,
      cell: ({ figures, dollars }) => <Money of={figures} dollars={dollars} />,
    },
  ];
  return (
    <Panel
      title="Where the money went"
      aside={<ExportLinks what="the causes" path="/costs/review" params={{ ...scope, basis: state.basis }} />}
    >
      <Table columns={columns} rows={spendByCause(total, review, state.basis)} keyOf={({ cause }) => cause} />
      <PanelNote>These overlap. History, cache and subagents are at list prices.</PanelNote>
    </Panel>
  );
}
