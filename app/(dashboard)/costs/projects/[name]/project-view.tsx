'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { useApi } from '@/app/_data/api';
import { viewerTimeZone } from '@/app/_data/days';
import { TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { Money } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Stat, Stats } from '@/app/_ui/panel';
import type { CostReview } from '@/lib/costs/read/review';
import { formatCount, formatShare, formatUsd, plural } from '@/lib/format';
import { projectPath, withParams } from '@/lib/paths';
import type { ProjectDetail } from '@/lib/projects/detail';
import { BudgetButton, RenameButton } from '../../../settings/projects/project-actions';
import { Filters, RangeControls } from '../../cost-controls';
import { CostReportView } from '../../cost-report';
import { type CostView, useCostView } from '../../use-cost-view';

function OfBudget({ dollars, limit, what }: { dollars: number; limit?: number | null; what: string }): ReactNode {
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
  const runs = useApi<CostReview>('/costs/review', view.scope, { isCostly: true }).data?.runs;
  const { from, to } = view.scope;
  return (
    <Stats>
      <Stat
        label="Success rate"
        note={runs && `${formatCount(runs.succeeded)} of ${plural(runs.ended, 'unattended session')}`}
      >
        <TextLink quiet href={withParams('/sessions', { project: name, from, to, status: 'succeeded,failed,lost' })}>
          {formatShare(runs?.succeeded ?? 0, runs?.ended ?? 0)}
        </TextLink>
      </Stat>
      <Stat label="Cost per successful run" note="Failed and lost runs included">
        {runs?.succeeded ? <Money of={runs} dollars={view.dollarsOf(runs) / runs.succeeded} /> : '–'}
      </Stat>
      <Stat
        label={`Today, ${timeZone}`}
        note={<OfBudget dollars={day.costUsd} limit={budget?.dailyUsd} what="daily" />}
      >
        <Money of={day} />
      </Stat>
      <Stat
        label="Month-end forecast"
        note={
          <>
            <Money of={month} /> so far, then the pace of the last {plural(Math.round(paceDays), 'day')}.{' '}
            <OfBudget dollars={forecastUsd} limit={budget?.monthlyUsd} what="monthly" />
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
    if (currentName !== name) router.replace(projectPath(currentName));
  }, [currentName, name, router]);

  return (
    <Loaded query={query}>
      {(project) => (
        <>
          <PageHeader title={name} parent={<TextLink href="/costs">Costs</TextLink>}>
            <RangeControls view={view} />
            <BudgetButton project={project} />
            <RenameButton name={name} />
          </PageHeader>
          <Filters view={view} without="project" />
          <ProjectFigures view={view} project={project} />
          <CostReportView view={view} empty={<Empty title="No spend in this range" />} />
        </>
      )}
    </Loaded>
  );
}
