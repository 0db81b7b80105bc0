import { CircleCheck, CircleSlash, CircleX, Clock, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago, TimeUntil } from '@/app/_ui/figures';
import { Sentence } from '@/app/_ui/sentence';
import { Badge, type BadgeProps } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { plural } from '@/lib/base/format';
import { eventPath, jobPath, projectPath } from '@/lib/base/paths';
import type { DeliverySummary, MemberSummary } from '@/lib/views/alerts/detail';

function hrefOf({ sessionId, eventKey, project, host, job }: MemberSummary): string {
  if (sessionId) return eventPath(sessionId, eventKey);
  if (project) return job ? jobPath(project, job) : projectPath(project);
  return host ? '/hosts' : '/settings/channels';
}

function hostOf({ project, host, job, pid }: MemberSummary): string | null {
  if (host === null) return project ? job : 'Runvigil';
  return pid === null ? host : `${host}, pid ${pid}`;
}

const MEMBER_COLUMNS: Column<MemberSummary>[] = [
  {
    title: 'Where',
    className: 'md:w-[28%]',
    cell: (member) => (
      <>
        <RowLink href={hrefOf(member)}>
          <span className="mr-2 font-medium empty:hidden">{member.project}</span>{' '}
          <span className="text-soft">{hostOf(member)}</span>
        </RowLink>
        <p className="whitespace-normal text-small md:hidden">
          <Sentence>{member.what}</Sentence>
        </p>
      </>
    ),
  },
  { title: 'What', className: 'max-md:hidden', cell: ({ what }) => <Sentence>{what}</Sentence> },
  { title: 'Since', className: 'w-26 text-faint', numeric: true, cell: ({ since }) => <Ago at={since} /> },
  {
    title: 'Ended',
    className: 'w-26 text-faint max-md:hidden',
    numeric: true,
    cell: ({ endedAt }) => (endedAt ? <Ago at={endedAt} /> : 'Not yet'),
  },
];

export function MemberTable({ members }: { members: MemberSummary[] }): ReactNode {
  return <Table columns={MEMBER_COLUMNS} rows={members} keyOf={({ key }) => key} />;
}

function badgeOf({ state, result }: DeliverySummary): BadgeProps {
  if (state === 'sent') return { label: 'Sent', tone: 'good', icon: CircleCheck };
  if (state === 'failed') return { label: 'Failed', tone: 'bad', icon: CircleX };
  if (state === 'cancelled') return { label: 'Cancelled', tone: 'neutral', icon: CircleSlash };
  return result
    ? { label: 'Retrying', tone: 'caution', icon: RefreshCw }
    : { label: 'Waiting', tone: 'neutral', icon: Clock };
}

const resultOf = ({ result, attempts }: DeliverySummary): string =>
  [result, attempts > 1 && plural(attempts, 'attempt')].filter(Boolean).join(', ');

const purposeOf = ({ type, reason }: DeliverySummary): string => (reason && reason !== 'new' ? reason : type);

const DELIVERY_COLUMNS: Column<DeliverySummary>[] = [
  { title: 'State', className: 'w-28', cell: (delivery) => <Badge {...badgeOf(delivery)} /> },
  {
    title: 'Channel',
    className: 'md:w-[28%]',
    cell: (delivery) => (
      <>
        <span className="mr-2 font-medium">{delivery.channel}</span>{' '}
        <span className="text-soft">{purposeOf(delivery)}</span>
        <p className="whitespace-normal text-small text-soft md:hidden">{resultOf(delivery)}</p>
      </>
    ),
  },
  { title: 'Result', className: 'whitespace-normal! text-soft max-md:hidden', cell: resultOf },
  {
    title: 'When',
    className: 'w-26 text-faint',
    numeric: true,
    cell: ({ nextAttemptAt, attemptedAt }) =>
      nextAttemptAt ? <TimeUntil at={nextAttemptAt} /> : attemptedAt && <Ago at={attemptedAt} />,
  },
];

export function DeliveryTable({ deliveries }: { deliveries: DeliverySummary[] }): ReactNode {
  return <Table columns={DELIVERY_COLUMNS} rows={deliveries} keyOf={({ id }) => id} />;
}
