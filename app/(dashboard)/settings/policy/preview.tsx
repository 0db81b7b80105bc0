'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useDebounced } from '@/app/_data/use-debounced';
import { Ago } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { Sentence } from '@/app/_ui/sentence';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { formatCount, plural } from '@/lib/base/format';
import { sessionPath, withParams } from '@/lib/base/paths';
import type { Policy } from '@/lib/health/policy';
import type { PolicyPreview } from '@/lib/views/health/policy-preview';

const MESSAGES_SHOWN = 3;

const COLUMNS: Column<PolicyPreview['items'][number]>[] = [
  {
    title: 'Session',
    cell: ({ session, messages }) => (
      <>
        <RowLink href={sessionPath(session.id)} target="_blank">
          <span className="mr-2 font-medium">{session.project}</span> <span className="text-soft">{session.host}</span>
        </RowLink>
        {messages.slice(0, MESSAGES_SHOWN).map((message) => (
          <p key={message} className="wrap-anywhere whitespace-normal text-small">
            <Sentence>{message}</Sentence>
          </p>
        ))}
        {messages.length > MESSAGES_SHOWN && (
          <p className="text-faint text-small">And {messages.length - MESSAGES_SHOWN} more</p>
        )}
      </>
    ),
  },
  {
    title: 'Started',
    className: 'w-26 align-top text-faint',
    numeric: true,
    cell: ({ session }) => <Ago at={session.startedAt} />,
  },
];

export function Preview({ project, policy }: { project: string | null; policy: Policy }): ReactNode {
  const debounced = useDebounced(JSON.stringify(policy));
  const query = useQuery({
    queryKey: ['policy preview', project, debounced],
    queryFn: () => send<PolicyPreview>('POST', withParams('/policy/preview', { project }), JSON.parse(debounced)),
    placeholderData: keepPreviousData,
    meta: { isCostly: true },
  });
  return (
    <Panel
      title="It would flag"
      count={query.data?.flagged}
      aside={query.data && `of ${plural(query.data.checked, 'recent session')}`}
    >
      <Loaded query={query}>
        {({ items, flagged }) => (
          <>
            {flagged === 0 ? (
              <PanelNote>None of the last week’s sessions breaks this policy.</PanelNote>
            ) : (
              <Table columns={COLUMNS} rows={items} keyOf={({ session }) => session.id} />
            )}
            {flagged > items.length && <PanelNote>And {formatCount(flagged - items.length)} older ones.</PanelNote>}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
