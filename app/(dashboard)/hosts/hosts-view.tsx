'use client';

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, withParams } from '@/app/_data/api';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { type Column, Table } from '@/app/_ui/table';
import type { TokenSummary } from '@/lib/access/tokens';
import type { HostSummary } from '@/lib/hosts/list';
import type { Page } from '@/lib/http/paging';
import { EnrolPanel, type ServerAddress } from './enrol-panel';
import { HostTable } from './host-table';
import { removeColumn } from './remove-column';

/** A heartbeat changes no session, so the live stream does not announce it. */
const POLL_MS = 3000;

async function wholeList<Item>(path: string, cursor?: string): Promise<Item[]> {
  const { items, nextCursor } = await api<Page<Item>>(withParams(path, { limit: 200, cursor }));
  return nextCursor ? [...items, ...(await wholeList<Item>(path, nextCursor))] : items;
}

function useWholeList<Item>(path: string): UseQueryResult<Item[]> {
  return useQuery({ queryKey: [path], queryFn: () => wholeList<Item>(path), refetchInterval: POLL_MS });
}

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
            all.length > 0 ? (
              <HostTable hosts={all} />
            ) : (
              <p className="px-gutter py-3 text-soft">No host has reported yet. Add one below.</p>
            )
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
