import type { ReactNode } from 'react';
import { TextLink } from '@/app/_ui/controls';
import { Ago, Money, TokenCount } from '@/app/_ui/figures';
import { StatusBadge } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { allTokens } from '@/app/_ui/tokens-by-kind';
import { type Params, sessionPath } from '@/lib/base/paths';
import type { DollarField } from '@/lib/views/costs/measures';
import type { SessionCost } from '@/lib/views/costs/session-costs';
import { titleOf } from '../sessions/session-table';
import { projectHref } from './use-cost-view';

const DETAIL = 'text-soft max-lg:hidden';

export function SessionCostTable({
  sessionCosts,
  field,
  choices,
}: {
  sessionCosts: SessionCost[];
  field: DollarField;
  /** A link to a project keeps these. */
  choices: Params;
}): ReactNode {
  const columns: Column<SessionCost>[] = [
    {
      title: 'Status',
      className: 'w-32 max-lg:hidden',
      cell: ({ session }) => <StatusBadge of={session} />,
    },
    {
      title: 'Project',
      className: 'w-[15%] font-medium max-lg:w-28 max-lg:pl-gutter',
      cell: ({ session: { project } }) => (
        <TextLink quiet href={projectHref(project, choices)} className="relative z-1">
          {project}
        </TextLink>
      ),
    },
    { title: 'Session', cell: ({ session }) => <RowLink href={sessionPath(session.id)}>{titleOf(session)}</RowLink> },
    { title: 'Host', className: `w-32 ${DETAIL}`, cell: ({ session }) => session.host },
    {
      title: 'Started',
      className: `w-26 ${DETAIL}`,
      numeric: true,
      cell: ({ session }) => <Ago at={session.startedAt} />,
    },
    {
      title: 'Tokens',
      className: `w-22 ${DETAIL}`,
      numeric: true,
      cell: ({ tokens }) => <TokenCount count={allTokens(tokens)} />,
    },
    {
      title: 'Cost',
      className: 'w-24',
      numeric: true,
      cell: (sessionCost) => <Money of={sessionCost} dollars={sessionCost[field]} />,
    },
  ];
  return <Table columns={columns} rows={sessionCosts} keyOf={({ session }) => session.id} />;
}
