'use client';

import { parseAsNumberLiteral, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { dayOf, formatDay, startOfDay, viewerTimeZone } from '@/app/_data/days';
import { useNow } from '@/app/_data/use-now';
import { Command } from '@/app/_ui/command';
import { choicesOf, Select } from '@/app/_ui/controls';
import { CostNotes } from '@/app/_ui/cost-notes';
import { Empty } from '@/app/_ui/empty';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, Stat, Stats } from '@/app/_ui/panel';
import { RowLink } from '@/app/_ui/table';
import { allTokens, cacheHitRate, TokensByKind } from '@/app/_ui/tokens-by-kind';
import type { CostFigures } from '@/lib/costs/figures';
import type { CostReport } from '@/lib/costs/read/report';
import { watchTranscriptsCommand } from '@/lib/hosts/commands';
import { withParams } from '@/lib/paths';
import type { FilterChoices } from '@/lib/sessions/read/list';
import { CostTable } from './cost-table';
import { DailyChart, Swatch, sessionsOfDay } from './daily-chart';
import { daysOf, OTHER_COLOUR, seriesOf } from './series';

const RANGES = [1, 7, 30, 90] as const;
const URL_STATE = { days: parseAsNumberLiteral(RANGES).withDefault(30), project: parseAsString };
const RANGE_CHOICES = RANGES.map((days) => ({
  value: String(days),
  label: days === 1 ? 'Today' : `Last ${days} days`,
}));

interface Scope {
  from: string;
  to: string;
  project: string | null;
}

function Totals({ total }: { total: CostFigures }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <Stats>
        <Stat label="Cost" note="As the CLI reports it">
          <Money of={total} />
        </Stat>
        <Stat label="At list prices" note="Every token at the price table">
          <Money of={total} figure="listCostUsd" />
        </Stat>
        <Stat label="Tokens" note="Of all kinds">
          <TokenCount count={allTokens(total.tokens)} />
        </Stat>
        <Stat label="Cache hit rate" note="Of prompt tokens">
          {cacheHitRate(total.tokens)}
        </Stat>
      </Stats>
      <CostNotes of={total} />
    </div>
  );
}

function Breakdown({
  byProject,
  scope,
  dayCount,
}: {
  byProject: CostReport;
  scope: Scope;
  dayCount: number;
}): ReactNode {
  const now = useNow();
  const timeZone = viewerTimeZone();
  const byDay = useApi<CostReport>('/costs', { groupBy: 'day', thenBy: 'project', timeZone, ...scope });
  const byModel = useApi<CostReport>('/costs', { groupBy: 'model', ...scope });
  const { total, groups } = byProject;
  const series = seriesOf(groups.map(({ key }) => key));

  return (
    <>
      <Totals total={total} />
      <div className="grid gap-section lg:grid-cols-[minmax(0,1fr)_20.5rem]">
        <Panel title="Cost by day" aside={timeZone} padded>
          <Loaded query={byDay}>
            {(report) => <DailyChart days={daysOf(report.groups, series, dayCount, now)} series={series} />}
          </Loaded>
        </Panel>
        <Panel title="Tokens by kind" padded>
          <TokensByKind tokens={total.tokens} />
          <p className="mt-4 text-faint text-small">
            Every step sends the whole conversation again, so most tokens are cache reads. They are also the cheapest
            kind.
          </p>
        </Panel>
      </div>
      <Panel title="Projects" count={groups.length}>
        <CostTable
          title="Project"
          groups={groups}
          totalUsd={total.costUsd}
          name={({ key }) => (
            <RowLink href={withParams('/sessions', { ...scope, project: key })}>
              <Swatch colour={series.find(({ project }) => project === key)?.colour ?? OTHER_COLOUR} />
              {key}
            </RowLink>
          )}
        />
      </Panel>
      <Panel title="Models">
        <Loaded query={byModel}>
          {(report) => (
            <CostTable title="Model" groups={report.groups} totalUsd={report.total.costUsd} name={({ key }) => key} />
          )}
        </Loaded>
      </Panel>
      <Panel title="Days">
        <Loaded query={byDay}>
          {(report) => (
            <CostTable
              title="Day"
              groups={report.groups.toReversed()}
              totalUsd={report.total.costUsd}
              name={({ key }) => <RowLink href={sessionsOfDay(key, scope.project)}>{formatDay(dayOf(key))}</RowLink>}
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}

export function CostsView({ runvigil }: { runvigil: string }): ReactNode {
  const [{ days, project }, setView] = useQueryStates(URL_STATE);
  const now = useNow();
  const scope = { from: startOfDay(now, 1 - days).toISOString(), to: startOfDay(now, 1).toISOString(), project };
  const byProject = useApi<CostReport>('/costs', { groupBy: 'project', ...scope });
  const projects = useApi<FilterChoices>('/filters').data?.projects;

  return (
    <>
      <PageHeader title="Costs">
        <Select
          label="Project"
          any="All projects"
          value={project}
          choices={choicesOf(projects)}
          onChange={(chosen) => setView({ project: chosen })}
        />
        <Select
          label="Range"
          value={String(days)}
          choices={RANGE_CHOICES}
          onChange={(chosen) => setView({ days: RANGES.find((range) => String(range) === chosen) })}
        />
      </PageHeader>
      <Loaded query={byProject}>
        {(report) =>
          report.groups.length > 0 ? (
            <Breakdown byProject={report} scope={scope} dayCount={days} />
          ) : (
            <Panel title="Cost by day">
              <Empty title="No spend in this range">
                <p>This brings in the usage of your own sessions, past and future, and none of their text:</p>
                <Command>{watchTranscriptsCommand(runvigil)}</Command>
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </>
  );
}
