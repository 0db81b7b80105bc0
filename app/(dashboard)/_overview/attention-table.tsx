'use client';

import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { StatusBadge } from '@/app/_ui/status';
import { type Column, RowButton, RowLink, Table } from '@/app/_ui/table';
import { useStableRows } from '@/app/_ui/use-stable-rows';
import { plural } from '@/lib/base/format';
import { withParams } from '@/lib/base/paths';
import type { CauseGroup } from '@/lib/views/sessions/cause-groups';
import type { Overview } from '@/lib/views/sessions/overview';
import type { SessionSummary } from '@/lib/views/sessions/summary';
import { columnsFor, Summary } from '../sessions/session-table';

/** A row shows the cells of its session, except for those in `cells`, which are named by their column's title. */
interface Row {
  key: string;
  session: SessionSummary;
  cells?: Record<string, ReactNode>;
  isNested?: boolean;
}

const COLUMNS = columnsFor({ summaryTitle: 'Why' }).map(
  (column): Column<Row> => ({
    ...column,
    cell({ session, cells = {}, isNested }) {
      const content = column.title in cells ? cells[column.title] : column.cell(session);
      return isNested && column.title === 'Session' ? <div className="truncate pl-5">{content}</div> : content;
    },
  }),
);

const EMPTY_CELLS = Object.fromEntries(COLUMNS.map(({ title }) => [title, null]));

interface GroupNameProps {
  group: CauseGroup;
  first: SessionSummary;
  isOpen: boolean;
  onToggle(): void;
}

function GroupName({ group: { total, projectCount }, first, isOpen, onToggle }: GroupNameProps): ReactNode {
  return (
    <>
      <div className="text-small lg:hidden">
        <StatusBadge of={first} />
      </div>
      <RowButton aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight
          className={clsx('mr-1.5 inline size-3.5 align-[-2px] text-faint', isOpen && 'rotate-90')}
          aria-hidden
        />
        <span className="font-medium">{plural(total, 'session')}</span>{' '}
        <span className="text-soft">in {projectCount > 1 ? plural(projectCount, 'project') : first.project}</span>
      </RowButton>
      <div className="line-clamp-3 whitespace-normal text-small lg:hidden">
        <Summary session={first} />
      </div>
    </>
  );
}

function restRowOf({ id, total, sessionIds, projectCount }: CauseGroup, first: SessionSummary): Row {
  const href = withParams('/sessions', { status: first.status, project: projectCount > 1 ? null : first.project });
  const link = (
    <RowLink href={href}>
      <span className="text-soft">And {total - sessionIds.length} more, in the session list</span>
    </RowLink>
  );
  return { key: `rest of ${id}`, session: first, cells: { ...EMPTY_CELLS, Session: link }, isNested: true };
}

function rowsOf(group: CauseGroup, sessions: SessionSummary[], isOpen: boolean, onToggle: () => void): Row[] {
  const [first] = sessions;
  if (!first) return [];
  if (group.total === 1) return [{ key: first.id, session: first }];
  const cells = {
    Session: <GroupName group={group} first={first} isOpen={isOpen} onToggle={onToggle} />,
    Host: <span className="text-soft">{group.hostCount > 1 ? plural(group.hostCount, 'host') : first.host}</span>,
    Cost: null,
  };
  const heading = { key: `group ${group.id}`, session: first, cells };
  if (!isOpen) return [heading];
  return [
    heading,
    ...sessions.map((session) => ({ key: session.id, session, isNested: true })),
    ...(group.total > group.sessionIds.length ? [restRowOf(group, first)] : []),
  ];
}

/** Sessions with one cause are one row that opens. The open rows are in the URL, so that Back returns to them. */
export function AttentionTable({ attention }: Pick<Overview, 'attention'>): ReactNode {
  const [groups, handlers] = useStableRows(attention.groups);
  const [openIds, setOpenIds] = useQueryState('open', parseAsArrayOf(parseAsString).withDefault([]));
  const byId = new Map(attention.items.map((session) => [session.id, session]));
  const rows = groups.flatMap((group) => {
    const isOpen = openIds.includes(group.id);
    const toggle = (): void =>
      void setOpenIds(isOpen ? openIds.filter((id) => id !== group.id) : [...openIds, group.id]);
    return rowsOf(
      group,
      group.sessionIds.flatMap((id) => byId.get(id) ?? []),
      isOpen,
      toggle,
    );
  });
  return <Table columns={COLUMNS} rows={rows} keyOf={({ key }) => key} {...handlers} />;
}
