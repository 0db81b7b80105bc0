'use client';

import clsx from 'clsx';
import { type ReactNode, useMemo } from 'react';
import { Ago, Money } from '@/app/_ui/figures';
import { Sentence } from '@/app/_ui/sentence';
import { StatusBadge } from '@/app/_ui/status';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { useStableRows } from '@/app/_ui/use-stable-rows';
import { formatElapsed, plural } from '@/lib/base/format';
import { eventPath } from '@/lib/base/paths';
import { describeOutput } from '@/lib/views/output/describe';
import type { FoundSession } from '@/lib/views/sessions/list';
import type { SessionSummary } from '@/lib/views/sessions/summary';

export const titleOf = ({ title, id, owner }: SessionSummary): string =>
  title ?? `${owner ? `${owner.name}’s session` : 'Session'} ${id.slice(0, 8)}`;

const durationOf = ({ startedAt, lastEventAt }: SessionSummary): string =>
  formatElapsed(Date.parse(lastEventAt) - Date.parse(startedAt));

function summaryOf(session: SessionSummary): string {
  const { reason, activity, doubts, findings, findingCount, status } = session;
  const finding = findingCount > 1 ? `${findings[0]}, and ${plural(findingCount - 1, 'more finding')}` : findings[0];
  const text = [reason, activity, ...doubts.map(({ message }) => message), finding].filter(Boolean).join('. ');
  if (text) return text;
  if (status === 'idle' && session.live) return 'Waiting for the next prompt';
  const calls = session.toolCalls > 0 ? plural(session.toolCalls, 'tool call') : 'No tool calls';
  return describeOutput(session.output, session.output.pullRequests.length) || calls;
}

export function Summary({ session }: { session: FoundSession }): ReactNode {
  if (session.match) return <code className="text-soft">{session.match.text}</code>;
  const summary = summaryOf(session);
  return (
    <span
      title={summary}
      className={clsx(
        !session.reason && (session.findingCount + session.doubts.length > 0 ? 'text-caution' : 'text-soft'),
      )}
    >
      <Sentence>{summary}</Sentence>
    </span>
  );
}

function Name({ session }: { session: FoundSession }): ReactNode {
  return (
    <>
      <div className="flex justify-between text-small lg:hidden">
        <StatusBadge of={session} />
        <span className="text-faint">
          <Money of={session} /> · <Ago at={session.startedAt} />
        </span>
      </div>
      <RowLink
        href={eventPath(session.id, session.match?.eventKey ?? null)}
        title={`${titleOf(session)}\n${summaryOf(session)}`}
      >
        <span className="mr-2 font-medium">{session.project}</span>{' '}
        <span className="text-soft">{titleOf(session)}</span>
      </RowLink>
      <div className="line-clamp-3 whitespace-normal text-small lg:hidden">
        <Summary session={session} />
      </div>
    </>
  );
}

const WIDE = 'max-lg:hidden';

interface Layout {
  summaryTitle: string;
  compact?: boolean;
  showsDuration?: boolean;
}

export function columnsFor({ summaryTitle, compact, showsDuration }: Layout): Column<SessionSummary>[] {
  const host: Column<SessionSummary> = {
    title: 'Host',
    className: 'w-32 max-xl:hidden',
    cell: (row) => <span className="text-soft">{row.host}</span>,
  };
  return [
    { title: 'Status', className: `w-32 ${WIDE}`, cell: (row) => <StatusBadge of={row} /> },
    {
      title: 'Session',
      className: `max-lg:px-gutter ${compact ? '' : 'lg:w-[31%]'}`,
      cell: (row) => <Name session={row} />,
    },
    { title: summaryTitle, className: WIDE, cell: (row) => <Summary session={row} /> },
    ...(compact ? [] : [host]),
    ...(showsDuration
      ? [{ title: 'Duration', className: `w-24 text-soft ${WIDE}`, numeric: true, cell: durationOf }]
      : []),
    { title: 'Cost', className: `w-22 ${WIDE}`, numeric: true, cell: (row) => <Money of={row} /> },
    {
      title: 'Started',
      className: `w-28 text-faint ${WIDE}`,
      numeric: true,
      cell: (row) => <Ago at={row.startedAt} />,
    },
  ];
}

export function SessionTable({
  sessions,
  summaryTitle,
  compact,
  showsDuration,
}: Layout & { sessions: SessionSummary[] }): ReactNode {
  const [rows, handlers] = useStableRows(sessions);
  const columns = useMemo(
    () => columnsFor({ summaryTitle, compact, showsDuration }),
    [summaryTitle, compact, showsDuration],
  );
  return <Table columns={columns} rows={rows} keyOf={(row) => row.id} {...handlers} />;
}
