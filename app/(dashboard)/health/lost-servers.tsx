import type { ReactNode } from 'react';
import { Ago } from '@/app/_ui/figures';
import { Panel } from '@/app/_ui/panel';
import { SERVER_BADGES } from '@/app/_ui/server-badges';
import { Badge } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { compoundKey } from '@/lib/base/collections';
import { formatCount } from '@/lib/base/format';
import { sessionPath } from '@/lib/base/paths';
import type { ServerStatus } from '@/lib/views/health/servers';

const DETAIL = 'text-soft max-md:hidden';

const COLUMNS: Column<ServerStatus>[] = [
  { title: 'State', className: 'w-36 max-md:w-34', cell: ({ state }) => <Badge {...SERVER_BADGES[state]} /> },
  {
    title: 'Server',
    cell: ({ server, sinceSessionId, project, host, version }) => (
      <>
        <RowLink href={sessionPath(sinceSessionId)} title="The first session without it">
          <span className="font-medium">{server}</span>
        </RowLink>
        <p className="whitespace-normal text-small text-soft md:hidden">
          {project} on {host}, {version}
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

export function LostServers({ statuses }: { statuses: ServerStatus[] }): ReactNode {
  const lost = statuses.filter(({ isLost }) => isLost).sort((a, b) => b.since.localeCompare(a.since));
  return (
    lost.length > 0 && (
      <Panel title="Lost servers" count={lost.length}>
        <Table
          columns={COLUMNS}
          rows={lost}
          keyOf={({ server, project, host }) => compoundKey(server, project, host)}
        />
      </Panel>
    )
  );
}
