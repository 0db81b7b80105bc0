import { CircleDashed, Radio, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { TextLink } from '@/app/_ui/controls';
import { Ago } from '@/app/_ui/figures';
import { Checkbox } from '@/app/_ui/form';
import { removeColumn } from '@/app/_ui/remove-column';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { type Column, Table } from '@/app/_ui/table';
import { formatBytes, formatCount, plural } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import type { HostSummary } from '@/lib/views/hosts/list';

const STATE_BADGES: Record<HostSummary['state'], BadgeProps> = {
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
      {ephemeral && <span className="text-faint text-small max-sm:block sm:ml-2">CI pipeline</span>}
      <p className="text-small sm:hidden">
        <Badge {...STATE_BADGES[host.state]} />
      </p>
      <p className="whitespace-normal text-faint text-small lg:hidden">
        <Ago at={host.lastContactAt} />, {plural(host.liveRuns, 'live run')}, agent {host.agentVersion}
        {host.backlogBytes > 0 && `, ${formatBytes(host.backlogBytes)} of backlog`}
        {host.skippedLines > 0 && `, ${plural(host.skippedLines, 'skipped line')}`}
      </p>
      {losses.length > 0 && <p className="whitespace-normal text-caution text-small">{losses.join('; ')}</p>}
    </>
  );
}

function AlwaysOn({ host: { id, name, alwaysOn } }: { host: HostSummary }): ReactNode {
  const { mutate, isPending, variables } = useAction((wanted: boolean) =>
    send('PATCH', `/hosts/${encodeURIComponent(id)}`, { alwaysOn: wanted }),
  );
  return (
    <Checkbox
      aria-label={`${name} is always on`}
      title="Alert when it falls silent, even with no run open. It needs `runvigil watch` running."
      checked={isPending ? variables : alwaysOn}
      onChange={({ target }) => mutate(target.checked)}
    />
  );
}

const DETAIL = { className: 'w-28 text-soft max-lg:hidden', numeric: true };

const COLUMNS: Column<HostSummary>[] = [
  { title: 'State', className: 'w-26 max-sm:hidden', cell: (host) => <Badge {...STATE_BADGES[host.state]} /> },
  { title: 'Host', cell: (host) => <Name host={host} /> },
  { ...DETAIL, title: 'Live runs', cell: (host) => formatCount(host.liveRuns) },
  { ...DETAIL, title: 'Backlog', cell: (host) => formatBytes(host.backlogBytes) },
  { ...DETAIL, title: 'Skipped lines', cell: (host) => formatCount(host.skippedLines) },
  { ...DETAIL, title: 'Agent', cell: (host) => host.agentVersion },
  { ...DETAIL, title: 'Last contact', cell: (host) => <Ago at={host.lastContactAt} /> },
];

const ACTIONS: Column<HostSummary>[] = [
  { title: 'Always on', className: 'w-22', numeric: true, cell: (host) => !host.ephemeral && <AlwaysOn host={host} /> },
  removeColumn('Retire', '/hosts', 'Its sessions and costs stay. It comes back if its agent reports again.'),
];

export function HostTable({ hosts }: { hosts: HostSummary[] }): ReactNode {
  return (
    <Table columns={useMay('manage') ? [...COLUMNS, ...ACTIONS] : COLUMNS} rows={hosts} keyOf={(host) => host.id} />
  );
}
