'use client';

import type { ReactNode } from 'react';
import { IfMay, useMay } from '@/app/_data/rights';
import { Ago } from '@/app/_ui/figures';
import { Panel } from '@/app/_ui/panel';
import { RemoveButton } from '@/app/_ui/remove-column';
import { Badge } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { compoundKey } from '@/lib/base/collections';
import { formatCount } from '@/lib/base/format';
import { sessionPath, withParams } from '@/lib/base/paths';
import type { ServerStatus } from '@/lib/views/health/servers';
import { AcceptRemoval } from './accept-removal';
import { badgeOf } from './server-badge';

const DETAIL = 'text-soft max-md:hidden';

const COLUMNS: Column<ServerStatus>[] = [
  { title: 'State', className: 'w-36 max-md:hidden', cell: (status) => <Badge {...badgeOf(status)} /> },
  {
    title: 'Server',
    className: 'max-md:pl-gutter',
    cell: (status) => (
      <>
        <div className="text-small md:hidden">
          <Badge {...badgeOf(status)} />
        </div>
        <RowLink href={sessionPath(status.sinceSessionId)} title="The first session without it">
          <span className="font-medium">{status.server}</span>
        </RowLink>
        <p className="whitespace-normal text-small text-soft md:hidden">
          {status.project} on {status.host}, {status.version}
        </p>
      </>
    ),
  },
  { title: 'Host', className: DETAIL, cell: ({ host }) => host },
  { title: 'Project', className: DETAIL, cell: ({ project }) => project },
  { title: 'On version', className: `w-28 ${DETAIL}`, cell: ({ version }) => version },
  { title: 'Sessions', className: `w-22 ${DETAIL}`, numeric: true, cell: ({ sessions }) => formatCount(sessions) },
  { title: 'Since', className: 'w-26', numeric: true, cell: ({ since }) => <Ago at={since} /> },
  {
    title: 'Last seen so',
    className: `w-30 ${DETAIL}`,
    numeric: true,
    cell: ({ lastSeenAt }) => <Ago at={lastSeenAt} />,
  },
];

interface ServerPanelProps {
  title: string;
  statuses: ServerStatus[];
  actionOf(status: ServerStatus): ReactNode;
}

function ServerPanel({ title, statuses, actionOf }: ServerPanelProps): ReactNode {
  const cell = (status: ServerStatus): ReactNode => (
    <IfMay right="respond" project={status.project}>
      {actionOf(status)}
    </IfMay>
  );
  const actions = { title: 'Actions', untitled: true, numeric: true, className: 'w-26', cell };
  const columns = useMay('respond') ? [...COLUMNS, actions] : COLUMNS;
  return (
    statuses.length > 0 && (
      <Panel title={title} count={statuses.length}>
        <Table
          columns={columns}
          rows={statuses.toSorted((a, b) => b.since.localeCompare(a.since))}
          keyOf={({ server, project, host }) => compoundKey(server, project, host)}
        />
      </Panel>
    )
  );
}

export function LostServers({ statuses }: { statuses: ServerStatus[] }): ReactNode {
  const lost = statuses.filter(({ isLost }) => isLost);
  return (
    <ServerPanel
      title="Lost servers"
      statuses={lost}
      actionOf={(status) => <AcceptRemoval status={status} lost={lost} />}
    />
  );
}

export function RemovedServers({ statuses }: { statuses: ServerStatus[] }): ReactNode {
  return (
    <ServerPanel
      title="Removed on purpose"
      statuses={statuses.filter(({ acceptedAt }) => acceptedAt)}
      actionOf={({ server, project, host }) => (
        <RemoveButton
          verb="Undo"
          name={`the removal of ${server} from ${project} on ${host}`}
          consequence="It counts as lost again."
          path={withParams('/removed-servers', { server, project, host })}
        />
      )}
    />
  );
}
