'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { useMay } from '@/app/_data/rights';
import { useDebounced } from '@/app/_data/use-debounced';
import { useDimensionParsers } from '@/app/_data/use-dimension-parsers';
import { Command } from '@/app/_ui/command';
import { Button, Select, TextInput } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { ExportLinks } from '@/app/_ui/export-links';
import { FilterChip, FilterSelect } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { STATUS_BADGES } from '@/app/_ui/status';
import { TimeFilter } from '@/app/_ui/time-filter';
import { firstRunCommand } from '@/lib/hosts/setup-commands';
import type { Page } from '@/lib/query/paging';
import type { DimensionName } from '@/lib/views/dimensions';
import { nameOfPullRequest } from '@/lib/views/output/describe';
import type { FoundSession } from '@/lib/views/sessions/list';
import { SessionTable } from './session-table';

const URL_STATE = {
  q: parseAsString,
  status: parseAsString,
  version: parseAsString,
  hostId: parseAsString,
  retried: parseAsString,
  doubtful: parseAsString,
  pullRequest: parseAsString,
  from: parseAsString,
  to: parseAsString,
  sort: parseAsString,
  cursor: parseAsString,
};

type View = Record<DimensionName | keyof typeof URL_STATE, string | null>;

const STATUS_CHOICES = [
  { value: 'stuck,rate_limited,retrying,failed,lost', label: 'In trouble' },
  { value: 'running,idle', label: 'Running or idle' },
  { value: 'succeeded,failed,lost', label: 'Ran to an end' },
  ...Object.entries(STATUS_BADGES).map(([value, { label }]) => ({ value, label })),
];

const DOUBT_CHOICES = [
  { value: 'true', label: 'With doubts' },
  { value: 'false', label: 'Without doubts' },
];

const SORT_CHOICES = [
  { value: 'cost', label: 'Most expensive first' },
  { value: 'duration', label: 'Longest first' },
];

interface FiltersProps {
  view: View;
  onChange(change: Partial<View>, isTyped?: boolean): void;
}

function Filters({ view, onChange }: FiltersProps): ReactNode {
  const names = [...useCatalog().dimensions.map(({ name }) => name), 'version' as const];
  return (
    <div className="-mt-2 flex flex-wrap gap-2">
      <Select
        label="Status"
        any="Any status"
        value={view.status}
        choices={STATUS_CHOICES}
        onChange={(status) => onChange({ status })}
      />
      {names.map((name) => (
        <FilterSelect key={name} of={name} value={view[name]} onChange={(value) => onChange({ [name]: value })} />
      ))}
      <TimeFilter times={view} onChange={onChange} />
      <Select
        label="Doubts"
        any="With or without doubts"
        value={view.doubtful}
        choices={DOUBT_CHOICES}
        onChange={(doubtful) => onChange({ doubtful })}
      />
      {view.pullRequest && (
        <FilterChip onRemove={() => onChange({ pullRequest: null })}>{nameOfPullRequest(view.pullRequest)}</FilterChip>
      )}
      {view.hostId && (
        <FilterChip onRemove={() => onChange({ hostId: null })}>Host {view.hostId.slice(0, 8)}</FilterChip>
      )}
      {view.retried && <FilterChip onRemove={() => onChange({ retried: null })}>With retries</FilterChip>}
    </div>
  );
}

export function SessionList({ runvigil }: { runvigil: string }): ReactNode {
  const [view, setView] = useQueryStates({ ...useDimensionParsers(), ...URL_STATE });
  const params = { ...view, q: useDebounced(view.q ?? '').trim() };
  const query = useApi<Page<FoundSession>>('/sessions', params, { hasRelativeTimes: true, isCostly: params.q !== '' });
  const filter = (change: Partial<View>, isTyped?: boolean): void =>
    void setView({ ...change, cursor: null }, { history: isTyped ? 'replace' : 'push' });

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
        <TextInput
          type="search"
          aria-label="Search the sessions"
          placeholder={useMay('content') ? 'Title, id, command, file or error' : 'Id or project'}
          maxLength={256}
          className="w-56 sm:w-72"
          value={view.q ?? ''}
          onChange={({ target }) => filter({ q: target.value || null }, true)}
        />
        <Select
          label="Order"
          any="Newest first"
          value={view.sort}
          choices={SORT_CHOICES}
          onChange={(sort) => filter({ sort })}
        />
      </PageHeader>
      <Filters view={view} onChange={filter} />
      <Panel
        title={view.cursor ? 'Further sessions' : 'All that match'}
        aside={<ExportLinks what="these sessions" path="/sessions" params={{ ...params, cursor: null }} />}
      >
        <Loaded query={query}>
          {({ items }) =>
            items.length > 0 ? (
              <SessionTable
                sessions={items}
                summaryTitle={params.q ? 'Found in' : 'Activity or outcome'}
                showsDuration
              />
            ) : (
              none
            )
          }
        </Loaded>
      </Panel>
      <Pager
        cursor={view.cursor}
        nextCursor={query.data?.nextCursor}
        labels={view.sort ? ['First', 'Next'] : undefined}
        onChange={(cursor) => setView({ cursor }, { scroll: true })}
      />
    </>
  );
}
