'use client';

import type { ReactNode } from 'react';
import { useCatalog } from '@/app/_data/catalog';
import { Ago } from '@/app/_ui/figures';
import { Sentence } from '@/app/_ui/sentence';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { useStableRows } from '@/app/_ui/use-stable-rows';
import type { Alert } from '@/lib/alerts/present';
import { formatElapsed } from '@/lib/base/format';
import { alertPath } from '@/lib/base/paths';
import { AcknowledgeButton } from './acknowledge-button';
import { AlertBadge } from './labels';

const WIDE = 'max-lg:hidden';

function Summary({ alert }: { alert: Alert }): ReactNode {
  const { rules } = useCatalog();
  return (
    <>
      <div className="flex justify-between text-small lg:hidden">
        <AlertBadge alert={alert} />
        <span className="text-faint">
          <Ago at={alert.since} />
        </span>
      </div>
      <div className="truncate max-lg:line-clamp-3 max-lg:whitespace-normal">
        <RowLink href={alertPath(alert.id)} title={`${alert.summary}\n${alert.advice}`}>
          <span className="mr-2 font-medium">{rules[alert.kind].label}</span> <Sentence>{alert.what}</Sentence>
        </RowLink>
      </div>
      <div className="flex items-center justify-between gap-2 text-small text-soft lg:hidden">
        <span className="truncate">{alert.where}</span>
        <AcknowledgeButton alert={alert} small />
      </div>
    </>
  );
}

const COLUMNS: Column<Alert>[] = [
  { title: 'State', className: `w-36 ${WIDE}`, cell: (alert) => <AlertBadge alert={alert} /> },
  { title: 'What happened', className: 'max-lg:px-gutter', cell: (alert) => <Summary alert={alert} /> },
  { title: 'Where', className: `w-[21%] text-soft ${WIDE}`, cell: ({ where }) => where },
  { title: 'Since', className: `w-24 text-faint ${WIDE}`, numeric: true, cell: ({ since }) => <Ago at={since} /> },
];

const LAST = { className: `w-32 ${WIDE}`, numeric: true };

const ACTIONS: Column<Alert> = {
  ...LAST,
  title: 'Actions',
  untitled: true,
  cell: (alert) => <AcknowledgeButton alert={alert} small />,
};

const LASTED: Column<Alert> = {
  ...LAST,
  title: 'Open for',
  cell: ({ firedAt, resolvedAt }) => (
    <span className="text-faint">{formatElapsed(Date.parse(resolvedAt ?? firedAt) - Date.parse(firedAt))}</span>
  ),
};

export function AlertTable({ alerts, isHistory }: { alerts: Alert[]; isHistory?: boolean }): ReactNode {
  const [rows, handlers] = useStableRows(alerts);
  return (
    <Table columns={[...COLUMNS, isHistory ? LASTED : ACTIONS]} rows={rows} keyOf={({ id }) => id} {...handlers} />
  );
}
