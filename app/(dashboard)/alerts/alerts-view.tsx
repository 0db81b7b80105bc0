'use client';

import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { IfMay } from '@/app/_data/rights';
import { Select, TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { FilterSelect } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { Pager } from '@/app/_ui/pager';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import type { Alert } from '@/lib/alerts/present';
import { rankOf } from '@/lib/alerts/severity';
import type { Page } from '@/lib/query/paging';
import { AlertTable } from './alert-table';
import { useKindChoices } from './labels';
import { SilenceButton } from './silence-button';
import { SilenceList } from './silence-list';

const URL_STATE = {
  kind: parseAsString,
  project: parseAsString,
  host: parseAsString,
  job: parseAsString,
  cursor: parseAsString,
};

const urgencyOf = ({ state, silenced, clearsAt, severity }: Alert): number =>
  state === 'firing' && !silenced && !clearsAt ? rankOf(severity) : -1;

function OpenAlerts({
  page: { items, nextCursor },
  isFiltered,
}: {
  page: Page<Alert>;
  isFiltered: boolean;
}): ReactNode {
  if (items.length === 0) {
    return (
      <Empty title={isFiltered ? 'No open alert matches' : 'Nothing is firing'}>
        <p>
          A run that hangs, fails or hits a limit appears here.{' '}
          <IfMay right="manage">
            To be told elsewhere, <TextLink href="/settings/channels">add a channel</TextLink>.
          </IfMay>
        </p>
      </Empty>
    );
  }
  return (
    <>
      <AlertTable alerts={items.toSorted((a, b) => urgencyOf(b) - urgencyOf(a))} />
      {nextCursor && <PanelNote>These are the newest {items.length}. A filter shows others.</PanelNote>}
    </>
  );
}

export function AlertsView(): ReactNode {
  const kindChoices = useKindChoices();
  const [{ cursor, ...filters }, setView] = useQueryStates(URL_STATE);
  const filter = (change: Partial<typeof filters>): void => void setView({ ...change, cursor: null });
  const open = useApi<Page<Alert>>(
    '/alerts',
    { ...filters, state: 'firing,acknowledged', limit: 200 },
    { hasRelativeTimes: true },
  );
  const history = useApi<Page<Alert>>('/alerts', { ...filters, state: 'resolved', limit: 25, cursor });

  return (
    <>
      <PageHeader title="Alerts">
        <Select
          label="Kind"
          any="Any kind"
          value={filters.kind}
          choices={kindChoices}
          onChange={(kind) => filter({ kind })}
        />
        <FilterSelect of="project" value={filters.project} onChange={(project) => filter({ project })} />
        <FilterSelect of="job" value={filters.job} onChange={(job) => filter({ job })} />
        <FilterSelect of="host" value={filters.host} onChange={(host) => filter({ host })} />
        <SilenceButton suggested={filters} />
      </PageHeader>
      <Panel
        title="Open"
        count={open.data?.items.length}
        aside={
          <IfMay right="manage">
            <TextLink href="/settings">Rules</TextLink>
          </IfMay>
        }
      >
        <Loaded query={open}>
          {(page) => <OpenAlerts page={page} isFiltered={Object.values(filters).some(Boolean)} />}
        </Loaded>
      </Panel>
      <SilenceList />
      <Panel title="History">
        <Loaded query={history}>
          {({ items }) =>
            items.length > 0 ? <AlertTable alerts={items} isHistory /> : <PanelNote>No alert has ended yet.</PanelNote>
          }
        </Loaded>
      </Panel>
      <Pager cursor={cursor} nextCursor={history.data?.nextCursor} onChange={(next) => setView({ cursor: next })} />
    </>
  );
}
