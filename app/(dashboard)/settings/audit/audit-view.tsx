'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, Table } from '@/app/_ui/table';
import { AUDIT_ACTIONS } from '@/lib/audit/actions';
import type { AuditEntry } from '@/lib/audit/log';
import type { Page } from '@/lib/query/paging';
import { describeDetails } from './details';

function ChangeCell({ entry: { action, subject, details, confirmed, actor } }: { entry: AuditEntry }): ReactNode {
  return (
    <div className="wrap-anywhere whitespace-normal">
      <span className="font-medium">{AUDIT_ACTIONS[action] ?? action}</span>
      {subject && <span className="ml-2">{subject}</span>}
      {!confirmed && <span className="ml-2 text-caution text-small">May not have taken effect</span>}
      <p className="line-clamp-3 text-faint text-small" title={describeDetails(details)}>
        {describeDetails(details)}
      </p>
      <p className="text-faint text-small md:hidden">{actor}</p>
    </div>
  );
}

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'When', className: 'w-28 align-top text-soft', cell: ({ at }) => <Ago at={at} /> },
  { title: 'Who', className: 'w-56 align-top max-md:hidden', cell: ({ actor }) => actor },
  { title: 'What', cell: (entry) => <ChangeCell entry={entry} /> },
];

export function AuditView(): ReactNode {
  const [cursor, setCursor] = useQueryState('cursor');
  const query = useApi<Page<AuditEntry>>('/audit', { cursor }, { isCostly: true });
  return (
    <>
      <PageHeader title="Audit log" />
      <Panel title="Changes of settings, access and control">
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? (
              <Table columns={COLUMNS} rows={items} keyOf={({ id }) => String(id)} />
            ) : (
              <PanelNote>Nothing has been changed yet.</PanelNote>
            )
          }
        </Loaded>
      </Panel>
      <Pager cursor={cursor} nextCursor={query.data?.nextCursor} onChange={setCursor} />
    </>
  );
}
