import { CircleDashed, Radio, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { withParams } from '@/app/_data/api';
import { TextLink } from '@/app/_ui/controls';
import { Ago } from '@/app/_ui/figures';
import { Badge, type Look } from '@/app/_ui/status';
import { type Column, Table } from '@/app/_ui/table';
import { formatBytes, formatCount, plural } from '@/lib/format';
import type { HostSummary } from '@/lib/hosts/list';
import { removeColumn } from './remove-column';

const STATE_LOOKS: Record<HostSummary['state'], Look> = {
  online: { label: 'Online', tone: 'good', icon: Radio },
  quiet: { label: 'Quiet', tone: 'neutral', icon: CircleDashed },
  offline: { label: 'Offline', tone: 'caution', icon: WifiOff },
};

function Name({
  host: { name, ephemeral, shedEvents, droppedEvents, rejectedEvents, ...host },
}: {
  host: HostSummary;
}): ReactNode {
  const losses = [
    shedEvents > 0 && `${plural(shedEvents, 'event')} lost content to a full spool`,
    droppedEvents > 0 && `${plural(droppedEvents, 'event')} dropped`,
    rejectedEvents > 0 && `${plural(rejectedEvents, 'event')} set aside as invalid`,
  ].filter(Boolean);
  return (
    <>
      <TextLink href={withParams('/sessions', { host: name })} quiet className="font-medium">
        {name}
      </TextLink>
      {ephemeral && <span className="ml-2 text-faint text-small">CI pipeline</span>}
      <p className="whitespace-normal text-faint text-small lg:hidden">
        <Ago at={host.lastContactAt} />, {plural(host.liveRuns, 'live run')}, agent {host.agentVersion}
      </p>
      {losses.length > 0 && <p className="whitespace-normal text-caution text-small">{losses.join('; ')}</p>}
    </>
  );
}

const DETAIL = { className: 'w-28 text-soft max-lg:hidden', numeric: true };

const COLUMNS: Column<HostSummary>[] = [
  { title: 'State', className: 'w-26', cell: (host) => <Badge {...STATE_LOOKS[host.state]} /> },
  { title: 'Host', cell: (host) => <Name host={host} /> },
  { ...DETAIL, title: 'Live runs', cell: (host) => formatCount(host.liveRuns) },
  { ...DETAIL, title: 'Backlog', cell: (host) => formatBytes(host.backlogBytes) },
  { ...DETAIL, title: 'Skipped lines', cell: (host) => formatCount(host.skippedLines) },
  { ...DETAIL, title: 'Agent', cell: (host) => host.agentVersion },
  { ...DETAIL, title: 'Last contact', cell: (host) => <Ago at={host.lastContactAt} /> },
  removeColumn('Retire', '/hosts', 'Its sessions and costs stay. It comes back if its agent reports again.'),
];

export function HostTable({ hosts }: { hosts: HostSummary[] }): ReactNode {
  return <Table columns={COLUMNS} rows={hosts} keyOf={(host) => host.id} />;
}
