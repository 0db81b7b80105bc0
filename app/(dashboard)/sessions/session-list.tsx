'use client';

import { X } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { formatDay } from '@/app/_data/days';
import { Command } from '@/app/_ui/command';
import { Button, choicesOf, Select } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { STATUS_LOOKS } from '@/app/_ui/status';
import { firstRunCommand } from '@/lib/hosts/commands';
import type { Page } from '@/lib/http/paging';
import type { FilterChoices } from '@/lib/sessions/read/list';
import type { SessionSummary } from '@/lib/sessions/read/summary';
import { SessionTable } from './session-table';

const URL_STATE = {
  status: parseAsString,
  project: parseAsString,
  host: parseAsString,
  from: parseAsString,
  to: parseAsString,
  cursor: parseAsString,
};

const STATUS_CHOICES = [
  { value: 'stuck,rate_limited,retrying,failed,lost', label: 'In trouble' },
  { value: 'running,idle', label: 'Running or idle' },
  ...Object.entries(STATUS_LOOKS).map(([value, { label }]) => ({ value, label })),
];

function rangeLabel(from: string | null, to: string | null): string {
  if ([from, to].some((time) => time && Number.isNaN(Date.parse(time)))) return 'Invalid time';
  // The end is not part of the range.
  const days = [from && formatDay(new Date(from)), to && formatDay(new Date(Date.parse(to) - 1))];
  if (from && to) return `Active ${[...new Set(days)].join(' to ')}`;
  return from ? `Active since ${days[0]}` : `Active until ${days[1]}`;
}

export function SessionList({ runvigil }: { runvigil: string }): ReactNode {
  const [view, setView] = useQueryStates(URL_STATE);
  const query = useApi<Page<SessionSummary>>('/sessions', view, { ages: true });
  const choices = useApi<FilterChoices>('/filters').data;
  const filter = (change: Partial<typeof view>): void => void setView({ ...change, cursor: null });
  const turnTo = (cursor: string | null): void => void setView({ cursor }, { scroll: true });
  const nextCursor = query.data?.nextCursor ?? null;

  const none = Object.values(view).some(Boolean) ? (
    <Empty title="No session matches">
      <Button className="self-center" onClick={() => setView(null)}>
        Clear the filters
      </Button>
    </Empty>
  ) : (
    <Empty title="No sessions yet">
      <Command>{firstRunCommand(runvigil)}</Command>
    </Empty>
  );

  return (
    <>
      <PageHeader title="Sessions">
        {(view.from || view.to) && (
          <Button title="Remove this filter" onClick={() => filter({ from: null, to: null })}>
            {rangeLabel(view.from, view.to)} <X className="size-3.5 text-faint" aria-hidden />
          </Button>
        )}
        <Select
          label="Status"
          any="Any status"
          value={view.status}
          choices={STATUS_CHOICES}
          onChange={(status) => filter({ status })}
        />
        <Select
          label="Project"
          any="Any project"
          value={view.project}
          choices={choicesOf(choices?.projects)}
          onChange={(project) => filter({ project })}
        />
        <Select
          label="Host"
          any="Any host"
          value={view.host}
          choices={choicesOf(choices?.hosts)}
          onChange={(host) => filter({ host })}
        />
      </PageHeader>
      <Panel title={view.cursor ? 'Older sessions' : 'Newest first'}>
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? <SessionTable sessions={items} summaryTitle="Activity or outcome" /> : none
          }
        </Loaded>
      </Panel>
      {(view.cursor || nextCursor) && (
        <nav aria-label="Paging" className="flex justify-end gap-2">
          <Button disabled={!view.cursor} onClick={() => turnTo(null)}>
            Newest
          </Button>
          <Button disabled={!nextCursor || query.isPlaceholderData} onClick={() => turnTo(nextCursor)}>
            Older
          </Button>
        </nav>
      )}
    </>
  );
}
