import type { ReactNode } from 'react';
import { Ago } from '@/app/_ui/figures';
import { RemoveButton } from '@/app/_ui/remove-column';
import { describeProjects } from '@/app/_ui/roles';
import { type Column, Table } from '@/app/_ui/table';
import { formatSome } from '@/lib/base/format';
import type { TokenSummary } from '@/lib/views/tokens';

function consequenceOf({ scope, isServersOwn, hosts }: TokenSummary): string {
  if (scope === 'read') return 'The reports and Prometheus servers that use it are refused at once.';
  if (isServersOwn)
    return 'On the server’s own machine, “runvigil run”, “watch”, “import” and the hook stop delivering, unless they were logged in with another token. Runs go on, and their events are kept. Restart the server to give them a new token.';
  const who = hosts.length > 0 ? `The agents on ${formatSome(hosts)}` : 'Agents that use it';
  return `${who} stop delivering, and their runs cannot be answered or controlled from here. They keep their events until they get a new token.`;
}

function purposeOf({ scope, projects, person, isServersOwn, createdBy }: TokenSummary): string {
  if (isServersOwn) return 'Send events. The server made it for the agents on its own machine.';
  if (person) return `Send events, as ${person.name}`;
  const may = scope === 'read' ? `Read${projects ? ` only ${describeProjects(projects)}` : ''}` : 'Send events';
  return `${may}. Made by: ${createdBy}`;
}

function Name({ token, isOwn }: { token: TokenSummary; isOwn: boolean }): ReactNode {
  const { name, hosts, isMakerRemoved } = token;
  return (
    <div className="wrap-anywhere whitespace-normal">
      <span className="font-medium">{name}</span>
      {!isOwn && <p className="text-faint text-small">{purposeOf(token)}</p>}
      {hosts.length > 0 && <p className="text-faint text-small">Used by {formatSome(hosts)}</p>}
      {isMakerRemoved && <p className="text-caution text-small">Its maker has been removed, and may still know it.</p>}
    </div>
  );
}

const columnsFor = (isOwn: boolean): Column<TokenSummary>[] => [
  { title: 'Name', cell: (token) => <Name token={token} isOwn={isOwn} /> },
  {
    title: 'Made',
    className: 'w-28 text-soft max-sm:hidden',
    numeric: true,
    cell: ({ createdAt }) => <Ago at={createdAt} />,
  },
  {
    title: 'Last used',
    className: 'w-28 text-soft',
    numeric: true,
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Ago at={lastUsedAt} /> : 'Never'),
  },
  {
    title: 'Actions',
    untitled: true,
    numeric: true,
    className: 'w-24',
    cell: (token) => (
      <RemoveButton
        verb="Revoke"
        name={token.name}
        consequence={consequenceOf(token)}
        path={`${isOwn ? '/account' : ''}/tokens/${token.id}`}
      />
    ),
  },
];

/** With `isOwn`, these are the reader's personal tokens. */
export function TokenTable({ tokens, isOwn = false }: { tokens: TokenSummary[]; isOwn?: boolean }): ReactNode {
  return <Table columns={columnsFor(isOwn)} rows={tokens} keyOf={({ id }) => id} />;
}
