'use client';

import type { ReactNode } from 'react';
import { IfMay } from '@/app/_data/rights';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import type { HostSummary } from '@/lib/views/hosts/list';
import { EnrolPanel, type ServerAddress } from './enrol-panel';
import { HostTable } from './host-table';

export function HostsView(address: ServerAddress): ReactNode {
  const hosts = useWholeList<HostSummary>('/hosts');
  return (
    <>
      <PageHeader title="Hosts" />
      <Panel title="Reporting" count={hosts.data?.length}>
        <Loaded query={hosts}>
          {(all) => (all.length > 0 ? <HostTable hosts={all} /> : <PanelNote>No host has reported yet.</PanelNote>)}
        </Loaded>
      </Panel>
      <IfMay right="manage">
        <EnrolPanel {...address} />
      </IfMay>
    </>
  );
}
