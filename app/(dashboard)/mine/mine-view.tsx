'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { useNow } from '@/app/_data/use-now';
import { TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import { SpendShares } from '@/app/_ui/spend-shares';
import { ME, withParams } from '@/lib/base/paths';
import type { Page } from '@/lib/query/paging';
import type { CostReport } from '@/lib/views/costs/report';
import type { SessionSummary } from '@/lib/views/sessions/summary';
import { startOfMonth } from '../costs/range';
import { SessionTable } from '../sessions/session-table';

const MINE = { person: ME };
const STALLED = 'waiting,stuck,rate_limited,retrying';
const ROWS = 20;

function NeedsYou(): ReactNode {
  const params = { ...MINE, status: STALLED, limit: ROWS };
  const query = useApi<Page<SessionSummary>>('/sessions', params, { hasRelativeTimes: true });
  return (
    <Panel title="Needs you">
      <Loaded query={query}>
        {({ items }) =>
          items.length > 0 ? (
            <SessionTable sessions={items} summaryTitle="Why" />
          ) : (
            <PanelNote>None of your sessions is waiting, stuck, retrying or rate-limited.</PanelNote>
          )
        }
      </Loaded>
    </Panel>
  );
}

function MonthsSpend({ by }: { by: 'host' | 'project' }): ReactNode {
  const today = new Date(useNow());
  const range = { from: startOfMonth(today).toISOString(), to: startOfMonth(today, 1).toISOString() };
  const query = useApi<CostReport>('/costs', { ...MINE, groupBy: by, ...range }, { isCostly: true });
  const costs = { ...MINE, days: 'month' };
  return (
    <Panel
      title={`This month, by ${by}`}
      aside={<TextLink href={withParams('/costs', { ...costs, by })}>Your costs</TextLink>}
    >
      <Loaded query={query}>
        {(report) => (
          <SpendShares report={report} noun={by} hrefOf={(key) => withParams('/costs', { ...costs, [by]: key })} />
        )}
      </Loaded>
    </Panel>
  );
}

function OwnPanels({ latest }: { latest: SessionSummary[] }): ReactNode {
  return (
    <>
      <NeedsYou />
      <div className="grid items-start gap-section xl:grid-cols-[minmax(0,1fr)_20rem]">
        <Panel
          title="Your latest sessions"
          aside={<TextLink href={withParams('/sessions', MINE)}>All of yours</TextLink>}
        >
          <SessionTable sessions={latest} summaryTitle="Activity or outcome" compact />
        </Panel>
        <div className="flex min-w-0 flex-col gap-section">
          <MonthsSpend by="host" />
          <MonthsSpend by="project" />
        </div>
      </div>
    </>
  );
}

export function MineView(): ReactNode {
  const query = useApi<Page<SessionSummary>>('/sessions', { ...MINE, limit: ROWS }, { hasRelativeTimes: true });
  return (
    <>
      <PageHeader title="Mine">
        <TextLink href="/account">Your machines and channels</TextLink>
      </PageHeader>
      <Loaded query={query}>
        {({ items }) =>
          items.length > 0 ? (
            <OwnPanels latest={items} />
          ) : (
            <Empty title="No session is yours yet">
              <p>
                <TextLink href="/account">Enrol your laptop</TextLink> with one command. Its sessions then appear here,
                and the text of the interactive ones is yours alone.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
