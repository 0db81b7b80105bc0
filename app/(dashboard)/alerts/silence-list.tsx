'use client';

import type { ReactNode } from 'react';
import { useCatalog } from '@/app/_data/catalog';
import { IfMay, useMay } from '@/app/_data/rights';
import { useWholeList } from '@/app/_data/use-whole-list';
import { TimeUntil } from '@/app/_ui/figures';
import { Panel } from '@/app/_ui/panel';
import { removeColumn } from '@/app/_ui/remove-column';
import { type Column, Table } from '@/app/_ui/table';
import type { Kind } from '@/lib/alerts/rules';
import type { Silence } from '@/lib/alerts/silences';
import type { Catalog } from '@/lib/views/catalog';

function nameOf({ kind, project, host, job }: Silence, rules: Catalog['rules']): string {
  const what = kind ? `${rules[kind as Kind].label} alerts` : 'All alerts';
  return [what, job && `of the job ${job}`, project && `in ${project}`, host && `on ${host}`].filter(Boolean).join(' ');
}

const COLUMNS: Column<Silence & { name: string }>[] = [
  { title: 'Silences', cell: ({ name }) => name },
  { title: 'Why', className: 'text-soft max-md:hidden', cell: ({ comment }) => comment },
  { title: 'Ends', className: 'w-30 text-faint', numeric: true, cell: ({ until }) => <TimeUntil at={until} /> },
];

const UNMUTE = removeColumn('Unmute', '/silences', 'Alerts that are still firing will be sent.');

const UNMUTE_IF_ALLOWED: Column<Silence & { name: string }> = {
  ...UNMUTE,
  cell: (silence) => (
    <IfMay right="respond" project={silence.project ?? undefined}>
      {UNMUTE.cell(silence)}
    </IfMay>
  ),
};

export function SilenceList(): ReactNode {
  const { rules } = useCatalog();
  const silences = useWholeList<Silence>('/silences').data ?? [];
  const columns = useMay('respond') ? [...COLUMNS, UNMUTE_IF_ALLOWED] : COLUMNS;
  return (
    silences.length > 0 && (
      <Panel title="Silences" count={silences.length}>
        <Table
          columns={columns}
          rows={silences.map((silence) => ({ ...silence, name: nameOf(silence, rules) }))}
          keyOf={({ id }) => id}
        />
      </Panel>
    )
  );
}
