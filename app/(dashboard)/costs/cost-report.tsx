'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { useValueLabel } from '@/app/_data/catalog';
import { TextLink } from '@/app/_ui/controls';
import { ExportLinks } from '@/app/_ui/export-links';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import { seriesOf } from '@/app/_ui/series';
import { BASES } from '@/lib/views/costs/measures';
import type { CostReport } from '@/lib/views/costs/report';
import type { CostReview } from '@/lib/views/costs/review';
import type { SessionCostPage } from '@/lib/views/costs/session-costs';
import { CausesPanel } from './causes-panel';
import { GroupPanel } from './group-panel';
import { KindsPanel } from './kinds-panel';
import { OutputPanel, PullRequestPanel } from './output-panels';
import { ResumePanel } from './resume-panel';
import { SessionCostTable } from './session-cost-table';
import { SpendChart } from './spend-chart';
import { Totals } from './totals';
import { type CostView, paramsOf } from './use-cost-view';

const COSTLY = { isCostly: true };

/**
 * `isStale` means that `report` is still that of the previous filters, so it must not be compared with another period.
 */
function Breakdown({ view, report, isStale }: { view: CostView; report: CostReport; isStale: boolean }): ReactNode {
  const { scope, by, state, dollarsOf, sessionsHref } = view;
  const earlier = useApi<CostReport>('/costs', { ...scope, ...paramsOf(view.before), groupBy: by }, COSTLY);
  const before = earlier.isPlaceholderData || isStale ? undefined : earlier.data;
  const projects = useApi<CostReport>('/costs', { ...scope, groupBy: 'project' }, COSTLY).data?.groups ?? [];
  const review = useApi<CostReview>('/costs/review', scope, COSTLY);
  const costliest = useApi<SessionCostPage>('/costs/sessions', { ...scope, basis: state.basis, limit: 10 }, COSTLY);
  const groups = report.groups.toSorted((a, b) => dollarsOf(b) - dollarsOf(a));
  const series = seriesOf(
    groups.map(({ key }) => key),
    useValueLabel(by),
  );

  return (
    <>
      <Totals view={view} total={report.total} before={before?.total} />
      <div className="grid gap-section lg:grid-cols-[minmax(0,1fr)_23rem]">
        <SpendChart view={view} series={series} />
        <KindsPanel view={view} total={report.total} />
      </div>
      <GroupPanel view={view} report={{ ...report, groups }} before={before} series={series} />
      <div className="grid items-start gap-section lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <OutputPanel view={view} total={report.total} />
        <PullRequestPanel key={JSON.stringify(scope)} view={view} />
      </div>
      <Loaded query={review}>
        {(found) => (
          <div className="grid items-start gap-section lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <CausesPanel view={view} total={report.total} review={found} />
            <ResumePanel view={view} projects={projects} review={found} />
          </div>
        )}
      </Loaded>
      <Panel
        title="Most expensive sessions"
        aside={
          <>
            <TextLink href={sessionsHref()}>All of them</TextLink>
            <ExportLinks what="all sessions" path="/costs/sessions" params={{ ...scope, basis: state.basis }} />
          </>
        }
      >
        <Loaded query={costliest}>
          {({ items }) => <SessionCostTable sessionCosts={items} field={BASES[state.basis]} choices={view.choices} />}
        </Loaded>
      </Panel>
    </>
  );
}

/** The Costs page and a project's page both show this report. */
export function CostReportView({ view, empty }: { view: CostView; empty: ReactNode }): ReactNode {
  const query = useApi<CostReport>('/costs', { ...view.scope, groupBy: view.by }, COSTLY);
  return (
    <Loaded query={query}>
      {(report) =>
        report.groups.length > 0 ? (
          <Breakdown view={view} report={report} isStale={query.isPlaceholderData} />
        ) : (
          <Panel title="Cost">{empty}</Panel>
        )
      }
    </Loaded>
  );
}
