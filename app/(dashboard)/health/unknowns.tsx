import type { ReactNode } from 'react';
import { Ago } from '@/app/_ui/figures';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { compoundKey } from '@/lib/base/collections';
import { formatCount } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { HealthReport } from '@/lib/views/health/report';
import type { ProtocolUnknown } from '@/lib/views/health/unknowns';

const KINDS: Record<ProtocolUnknown['kind'], string> = {
  ending: 'Terminal reason',
  message: 'Message type',
  version: 'CLI version',
};

const COLUMNS: Column<ProtocolUnknown>[] = [
  { title: 'Kind', className: 'w-36 text-soft max-md:hidden', cell: ({ kind }) => KINDS[kind] },
  {
    title: 'Name',
    className: 'max-md:pl-gutter',
    cell: ({ kind, name, exampleSessionId }) => (
      <>
        <RowLink href={sessionPath(exampleSessionId)} title={`The latest session with ${name}`}>
          <code className="wrap-anywhere whitespace-normal">{name}</code>
        </RowLink>
        <p className="text-small text-soft md:hidden">{KINDS[kind]}</p>
      </>
    ),
  },
  {
    title: 'Example session',
    className: 'w-36 text-soft max-md:hidden',
    cell: ({ exampleSessionId }) => <code>{exampleSessionId.slice(0, 8)}</code>,
  },
  {
    title: 'Events',
    className: 'w-22 text-soft max-md:hidden',
    numeric: true,
    cell: ({ events }) => (events === null ? '–' : formatCount(events)),
  },
  { title: 'Sessions', className: 'w-20', numeric: true, cell: ({ sessions }) => formatCount(sessions) },
  {
    title: 'Last seen',
    className: 'w-26 text-faint',
    numeric: true,
    cell: ({ lastSeenAt }) => <Ago at={lastSeenAt} />,
  },
];

export function Unknowns({ report: { unknowns, checkedVersion } }: { report: HealthReport }): ReactNode {
  if (unknowns.length === 0)
    return (
      <p className="text-faint text-small">
        Runvigil knows every message type, terminal reason and CLI version in this range.
      </p>
    );
  return (
    <Panel title="Unknown to Runvigil" count={unknowns.length}>
      <Table columns={COLUMNS} rows={unknowns} keyOf={({ kind, name }) => compoundKey(kind, name)} />
      <PanelNote>
        This release was checked against Claude Code up to {checkedVersion}, and may misread these sessions. Open one to
        check its status and cost, and upgrade Runvigil and its agents when you can.
      </PanelNote>
    </Panel>
  );
}
