'use client';

import type { ReactNode } from 'react';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, Remark } from '@/app/_ui/panel';
import { removeColumn } from '@/app/_ui/remove-column';
import { type Column, Table } from '@/app/_ui/table';
import type { TokenSummary } from '@/lib/access/tokens';
import type { HostSummary } from '@/lib/hosts/list';
import { EnrolPanel, type ServerAddress } from './enrol-panel';
import { HostTable } from './host-table';

const TOKEN_COLUMNS: Column<TokenSummary>[] = [
  { title: 'Name', cell: ({ name }) => name },
  {
    title: 'May',
    className: 'w-28 text-soft max-sm:hidden',
    cell: ({ scope }) => (scope === 'ingest' ? 'Send events' : 'Read'),
  },
  { title: 'Made', className: 'w-28 text-soft', numeric: true, cell: ({ createdAt }) => <Ago at={createdAt} /> },
  removeColumn('Revoke', '/tokens', 'Agents that use it keep their events until they get a new one.'),
];

export function HostsView(address: ServerAddress): ReactNode {
  const hosts = useWholeList<HostSummary>('/hosts');
  const tokens = useWholeList<TokenSummary>('/tokens');
  return (
    <>
      <PageHeader title="Hosts" />
      <Panel title="Reporting" count={hosts.data?.length}>
        <Loaded query={hosts}>
          {(all) =>
            all.length > 0 ? <HostTable hosts={all} /> : <Remark>No host has reported yet. Add one below.</Remark>
          }
        </Loaded>
      </Panel>
      <EnrolPanel {...address} />
      <Panel title="Tokens" count={tokens.data?.length}>
        <Loaded query={tokens}>{(all) => <Table columns={TOKEN_COLUMNS} rows={all} keyOf={({ id }) => id} />}</Loaded>
      </Panel>
    </>
  );
}
