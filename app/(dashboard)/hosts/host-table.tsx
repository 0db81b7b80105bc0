import { CircleDashed, KeyRound, Radio, WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { FailureDialog } from '@/app/_ui/action-button';
import { TextLink } from '@/app/_ui/controls';
import { DialogButton } from '@/app/_ui/dialog';
import { Ago } from '@/app/_ui/figures';
import { Checkbox } from '@/app/_ui/form';
import { RemoveButton } from '@/app/_ui/remove-column';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { type Column, Table } from '@/app/_ui/table';
import { groupBy } from '@/lib/base/collections';
import { formatBytes, formatCount, plural } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import type { HostSummary } from '@/lib/views/hosts/list';
import { HostForm } from './host-form';

const STATE_BADGES: Record<HostSummary['state'], BadgeProps> = {
  online: { label: 'Online', tone: 'good', icon: Radio },
  quiet: { label: 'Quiet', tone: 'neutral', icon: CircleDashed },
  offline: { label: 'Offline', tone: 'caution', icon: WifiOff },
  revoked: { label: 'Token revoked', tone: 'caution', icon: KeyRound },
};

type Row = HostSummary & { isNameShared: boolean };

function identityOf({ id, isNameShared, user, person, token, otherName, isNameChosen }: Row): string {
  return [
    person && `Belongs to ${person.name}`,
    isNameShared && `Id ${id.slice(0, 8)}${user ? `, runs as ${user}` : ''}`,
    otherName && `${isNameChosen ? 'Reports' : 'Has also reported'} the name ${otherName}`,
    token && `Token “${token.name}”`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function Name({ host }: { host: Row }): ReactNode {
  const { id, name, isNameShared, ephemeral, shedEvents, droppedEvents, rejectedEvents } = host;
  const losses = [
    shedEvents > 0 && `${plural(shedEvents, 'event')} lost content to a full spool`,
    droppedEvents > 0 && `${plural(droppedEvents, 'event')} dropped`,
    rejectedEvents > 0 && `${plural(rejectedEvents, 'event')} set aside as invalid`,
  ].filter(Boolean);
  return (
    <>
      <TextLink
        href={withParams('/sessions', isNameShared ? { hostId: id } : { host: name })}
        quiet
        className="font-medium"
      >
        {name}
      </TextLink>
      {ephemeral && <span className="text-faint text-small max-sm:block sm:ml-2">CI pipeline</span>}
      <p className="wrap-anywhere whitespace-normal text-faint text-small">{identityOf(host)}</p>
      <p className="text-small sm:hidden">
        <Badge {...STATE_BADGES[host.state]} />
      </p>
      <p className="whitespace-normal text-faint text-small xl:hidden">
        <Ago at={host.lastContactAt} />, {plural(host.liveRuns, 'live run')}, agent {host.agentVersion}
        {host.backlogBytes > 0 && `, ${formatBytes(host.backlogBytes)} of backlog`}
        {host.skippedLines > 0 && `, ${plural(host.skippedLines, 'skipped line')}`}
      </p>
      {host.state === 'revoked' && (
        <p className="whitespace-normal text-small text-soft">It can send nothing until it is enrolled again.</p>
      )}
      {losses.length > 0 && <p className="whitespace-normal text-caution text-small">{losses.join('; ')}</p>}
    </>
  );
}

function AlwaysOn({ host: { id, name, alwaysOn } }: { host: HostSummary }): ReactNode {
  const action = useAction((wanted: boolean) =>
    send('PATCH', `/hosts/${encodeURIComponent(id)}`, { alwaysOn: wanted }),
  );
  return (
    <>
      <Checkbox
        aria-label={`${name} is always on`}
        title="Alert when it falls silent, even with no run open. It needs `runvigil watch` running."
        checked={action.isPending ? action.variables : alwaysOn}
        onChange={({ target }) => action.mutate(target.checked)}
      />
      <FailureDialog action={action} />
    </>
  );
}

function HostActions({ host }: { host: Row }): ReactNode {
  const name = host.isNameShared ? `${host.name} (${host.id.slice(0, 8)})` : host.name;
  return (
    <div className="flex flex-wrap justify-end gap-2">
      <DialogButton small label="Edit…" title={`Edit ${name}`}>
        {(close) => <HostForm host={host} onDone={close} />}
      </DialogButton>
      <RemoveButton
        verb="Retire"
        name={name}
        consequence="Its sessions and costs stay. It comes back if its agent reports again."
        path={`/hosts/${encodeURIComponent(host.id)}`}
      />
    </div>
  );
}

const DETAIL = { className: 'w-28 text-soft max-xl:hidden', numeric: true };

const COLUMNS: Column<Row>[] = [
  { title: 'State', className: 'w-36 max-sm:hidden', cell: (host) => <Badge {...STATE_BADGES[host.state]} /> },
  { title: 'Host', cell: (host) => <Name host={host} /> },
  { ...DETAIL, title: 'Live runs', cell: (host) => formatCount(host.liveRuns) },
  { ...DETAIL, title: 'Backlog', cell: (host) => formatBytes(host.backlogBytes) },
  { ...DETAIL, title: 'Skipped lines', cell: (host) => formatCount(host.skippedLines) },
  { ...DETAIL, title: 'Agent', cell: (host) => host.agentVersion },
  { ...DETAIL, title: 'Last contact', cell: (host) => <Ago at={host.lastContactAt} /> },
];

const ACTIONS: Column<Row>[] = [
  { title: 'Always on', className: 'w-22', numeric: true, cell: (host) => !host.ephemeral && <AlwaysOn host={host} /> },
  { title: 'Actions', untitled: true, className: 'w-22 sm:w-40', cell: (host) => <HostActions host={host} /> },
];

export function HostTable({ hosts }: { hosts: HostSummary[] }): ReactNode {
  const byName = groupBy(hosts, ({ name }) => name);
  const rows = hosts.map((host) => ({ ...host, isNameShared: byName.get(host.name)?.length !== 1 }));
  return (
    <Table columns={useMay('manage') ? [...COLUMNS, ...ACTIONS] : COLUMNS} rows={rows} keyOf={(host) => host.id} />
  );
}
