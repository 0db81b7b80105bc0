'use client';

import { type ReactNode, useState } from 'react';
import { useCatalog, useValueLabel } from '@/app/_data/catalog';
import { Swatch } from '@/app/_ui/chart';
import { Button } from '@/app/_ui/controls';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { OTHER_COLOUR, type Series } from '@/app/_ui/series';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { TOKEN_KINDS } from '@/app/_ui/tokens-by-kind';
import { formatShare } from '@/lib/base/format';
import { hitRateOf } from '@/lib/costs/describe';
import type { CostGroup, CostReport } from '@/lib/views/costs/report';
import { Change } from './change';
import { type CostView, filterFor, projectHref } from './use-cost-view';

const DETAIL = { className: 'w-26 text-soft max-lg:hidden', numeric: true };
const GROUPS_SHOWN = 12;

interface GroupPanelProps {
  view: CostView;
  report: CostReport;
  before?: CostReport;
  series: Series[];
}

export function GroupPanel({ view, report: { total, groups }, before, series }: GroupPanelProps): ReactNode {
  const { by, choices, scope, dollarsOf, sessionsHref } = view;
  const [showsAll, setShowsAll] = useState(false);
  const earlier = new Map(before?.groups.map((group) => [group.key, dollarsOf(group)]));
  const hrefOf = (key: string): string =>
    by === 'project' ? projectHref(key, choices) : sessionsHref(filterFor(by, key));
  const [name, ...labelKey] = by.split(':');
  const dimensionLabel = useCatalog().dimensions.find((one) => one.name === name)?.label ?? by;
  const labelOf = useValueLabel(by);
  const keySuffix = labelKey.length > 0 ? ` ${labelKey.join(':')}` : '';

  const columns: Column<CostGroup>[] = [
    {
      title: dimensionLabel + keySuffix,
      cell: ({ key }) => (
        <RowLink href={hrefOf(key)}>
          <Swatch colour={series.find((one) => one.key === key)?.colour ?? OTHER_COLOUR} />
          {labelOf(key)}
        </RowLink>
      ),
    },
    ...TOKEN_KINDS.map(({ kind, label }) => ({
      ...DETAIL,
      title: label,
      cell: (group: CostGroup) => <TokenCount count={group.tokens[kind]} />,
    })),
    { ...DETAIL, title: 'Cache hit rate', cell: (group) => hitRateOf(group.tokens) },
    { ...DETAIL, title: 'Share', cell: (group) => formatShare(dollarsOf(group), dollarsOf(total)) },
    {
      title: 'Change',
      className: 'w-20 text-soft',
      numeric: true,
      cell: (group) => <Change dollars={dollarsOf(group)} before={before && (earlier.get(group.key) ?? 0)} />,
    },
    {
      title: 'Cost',
      className: 'w-28',
      numeric: true,
      cell: (group) => <Money of={group} dollars={dollarsOf(group)} />,
    },
  ];
  return (
    <Panel
      title={`By ${dimensionLabel.toLowerCase()}${keySuffix}`}
      count={groups.length}
      aside={<ExportLinks what="the table" path="/costs" params={{ ...scope, groupBy: by }} />}
    >
      <Table columns={columns} rows={showsAll ? groups : groups.slice(0, GROUPS_SHOWN)} keyOf={({ key }) => key} />
      {groups.length > GROUPS_SHOWN && (
        <PanelNote>
          <Button small onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${groups.length}`}
          </Button>
        </PanelNote>
      )}
    </Panel>
  );
}
