'use client';

import type { ReactNode } from 'react';
import { Command } from '@/app/_ui/command';
import { Empty } from '@/app/_ui/empty';
import { PageHeader } from '@/app/_ui/panel';
import { watchTranscriptsCommand } from '@/lib/hosts/setup-commands';
import { Filters, RangeControls, RangeNotice } from './cost-controls';
import { CostReportView } from './cost-report';
import { useCostView } from './use-cost-view';

export function CostsView({ runvigil }: { runvigil: string }): ReactNode {
  const view = useCostView();
  const empty = (
    <Empty title="No spend in this range">
      <p>This brings in the usage of your own sessions, past and future, and none of their text:</p>
      <Command>{watchTranscriptsCommand(runvigil)}</Command>
    </Empty>
  );
  return (
    <>
      <PageHeader title="Costs">
        <RangeControls view={view} />
      </PageHeader>
      <Filters view={view} />
      <RangeNotice view={view} />
      <CostReportView view={view} empty={empty} />
    </>
  );
}
