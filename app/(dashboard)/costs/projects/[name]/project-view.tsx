'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { useApi } from '@/app/_data/api';
import { useCatalog } from '@/app/_data/catalog';
import { viewerTimeZone } from '@/app/_data/days';
import { IfMay } from '@/app/_data/rights';
import { TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { Money } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Stat, Stats } from '@/app/_ui/panel';
import { formatCount, formatShare, formatUsd, plural } from '@/lib/base/format';
import { projectPath, withParams } from '@/lib/base/paths';
import type { PeriodSpend } from '@/lib/costs/budgets/forecast';
import type { EndedRuns } from '@/lib/views/costs/runs';
import type { ProjectDetail } from '@/lib/views/projects/detail';
import { BudgetButton, RenameButton } from '../../../settings/projects/project-actions';
import { Filters, RangeControls, RangeNotice } from '../../cost-controls';
import { CostReportView } from '../../cost-report';
import { type CostView, useCostView } from '../../use-cost-view';
import { WaitsPanel } from './waits-panel';

function BudgetShare({ dollars, limit, what }: { dollars: number; limit?: number | null; what: string }): ReactNode {
  if (!limit) return `No ${what} budget`;
  return (
    <span className={dollars >= limit ? 'text-bad' : undefined}>
      {dollars > limit && 'Over: '}
      {formatShare(dollars, limit)} of the {what} {formatUsd(limit)}
    </span>
  );
}

function ProjectFigures({ view, project }: { view: CostView; project: ProjectDetail }): ReactNode {
  const { name, budget, day, month, forecastUsd, paceDays, timeZone } = project;
  const { dimensions } = useCatalog();
  const query = useApi<EndedRuns>('/costs/runs', view.scope, { isCostly: true });
  const runs = query.isPlaceholderData ? undefined : query.data;
  const { timeZone: _timeZone, ...filters } = view.scope;
  // Today's spend and the forecast are compared with the budget, so they ignore the filters and their labels say so.
  const isNarrowed = view.state.basis === 'list' || dimensions.some((one) => view.state[one.name]);
  const whole = isNarrowed ? ', whole project as reported' : '';
  const spentIn = ({ from, to }: PeriodSpend): string => withParams('/costs/sessions', { project: name, from, to });
  return (
    <Stats>
      <Stat
        label="Success rate"
        note={runs && `${formatCount(runs.succeeded)} of ${plural(runs.ended, 'unattended run')}`}
      >
        <TextLink quiet href={withParams('/sessions', { ...filters, status: 'succeeded,failed,lost' })}>
          {formatShare(runs?.succeeded ?? 0, runs?.ended ?? 0)}
        </TextLink>
      </Stat>
      <Stat label="Cost per successful run" note="Failed and lost runs included">
        <TextLink quiet href={view.sessionsHref({ measure: 'ended' })}>
          {runs?.succeeded ? <Money of={runs} dollars={view.dollarsOf(runs) / runs.succeeded} /> : '–'}
        </TextLink>
      </Stat>
      <Stat
        label={`Today, ${timeZone}${whole}`}
        note={<BudgetShare dollars={day.costUsd} limit={budget?.dailyUsd} what="daily" />}
      >
        <TextLink quiet href={spentIn(day)}>
          <Money of={day} />
        </TextLink>
      </Stat>
      <Stat
        label={`Month-end forecast${whole}`}
        note={
          <>
            <TextLink href={spentIn(month)}>
              <Money of={month} />
            </TextLink>{' '}
            so far, then the pace of the last {plural(Math.round(paceDays), 'day')}.{' '}
            <BudgetShare dollars={forecastUsd} limit={budget?.monthlyUsd} what="monthly" />
          </>
        }
      >
        <Money of={{ ...month, estimated: true }} dollars={forecastUsd} />
      </Stat>
    </Stats>
  );
}

export function ProjectView({ name }: { name: string }): ReactNode {
  const view = useCostView(name);
  const query = useApi<ProjectDetail>(
    `/projects/${encodeURIComponent(name)}`,
    { timeZone: viewerTimeZone() },
    { isCostly: true },
  );
  const router = useRouter();
  const currentName = query.data?.name ?? name;
  useEffect(() => {
    if (currentName !== name) router.replace(projectPath(currentName) + window.location.search);
  }, [currentName, name, router]);

  return (
    <Loaded query={query} list={{ href: '/costs', label: 'Go to the costs' }}>
      {(project) => (
        <>
          <PageHeader
            title={name}
            parent={<TextLink href={withParams('/costs', { ...view.choices, by: null })}>Costs</TextLink>}
          >
            <RangeControls view={view} />
            <IfMay right="manage">
              <BudgetButton project={project} />
              <RenameButton name={name} />
            </IfMay>
          </PageHeader>
          <Filters view={view} without="project" />
          <RangeNotice view={view} />
          <ProjectFigures view={view} project={project} />
          <CostReportView view={view} empty={<Empty title="No spend in this range" />} />
          <WaitsPanel view={view} />
        </>
      )}
    </Loaded>
  );
}
