'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { describeTimes } from '@/app/_data/days';
import { Command } from '@/app/_ui/command';
import { Button, Select } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { ExportLinks } from '@/app/_ui/export-links';
import { FilterChip, FilterSelect } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { STATUS_LOOKS } from '@/app/_ui/status';
import { firstRunCommand } from '@/lib/hosts/commands';
import type { Page } from '@/lib/http/paging';
import type { SessionSummary } from '@/lib/sessions/read/summary';
import { SessionTable } from './session-table';

const URL_STATE = {
  status: parseAsString,
  project: parseAsString,
  host: parseAsString,
  version: parseAsString,
  retried: parseAsString,
  from: parseAsString,
  to: parseAsString,
  cursor: parseAsString,
};

const STATUS_CHOICES = [
  { value: 'stuck,rate_limited,retrying,failed,lost', label: 'In trouble' },
  { value: 'running,idle', label: 'Running or idle' },
  ...Object.entries(STATUS_LOOKS).map(([value, { label }]) => ({ value, label })),
];

export function SessionList({ runvigil }: { runvigil: string }): ReactNode {
  const [view, setView] = useQueryStates(URL_STATE);
  const query = useApi<Page<SessionSummary>>('/sessions', view, { ages: true });
  const filter = (change: Partial<typeof view>): void => void setView({ ...change, cursor: null });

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
          <FilterChip onRemove={() => filter({ from: null, to: null })}>{describeTimes(view.from, view.to)}</FilterChip>
        )}
        {view.version && <FilterChip onRemove={() => filter({ version: null })}>Version {view.version}</FilterChip>}
        {view.retried && <FilterChip onRemove={() => filter({ retried: null })}>With retries</FilterChip>}
        <Select
          label="Status"
          any="Any status"
          value={view.status}
          choices={STATUS_CHOICES}
          onChange={(status) => filter({ status })}
        />
        <FilterSelect of="Project" value={view.project} onChange={(project) => filter({ project })} />
        <FilterSelect of="Host" value={view.host} onChange={(host) => filter({ host })} />
      </PageHeader>
      <Panel
        title={view.cursor ? 'Older sessions' : 'Newest first'}
        aside={<ExportLinks what="these sessions" path="/sessions" params={{ ...view, cursor: null }} />}
      >
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? <SessionTable sessions={items} summaryTitle="Activity or outcome" /> : none
          }
        </Loaded>
      </Panel>
      <Pager
        cursor={view.cursor}
        nextCursor={query.data?.nextCursor}
        onTurn={(cursor) => setView({ cursor }, { scroll: true })}
      />
    </>
  );
}
