'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { startOfDay, startOfHour } from '@/app/_data/days';
import { IfMay } from '@/app/_data/rights';
import { useNow } from '@/app/_data/use-now';
import { Command } from '@/app/_ui/command';
import { Segments, Select, TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { FilterSelect } from '@/app/_ui/filter-select';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, PanelNote } from '@/app/_ui/panel';
import { DAY } from '@/lib/base/time';
import { firstRunCommand } from '@/lib/hosts/setup-commands';
import type { HealthReport } from '@/lib/views/health/report';
import { LostServers, RemovedServers } from './lost-servers';
import { RetryChart } from './retry-chart';
import { type Axis, ServerMatrix } from './server-matrix';
import { ToolTable, VersionTable, WindowTable } from './tables';
import { Unknowns } from './unknowns';

const RANGE_LABELS = { 1: 'Today', '24h': 'Last 24 hours', 7: 'Last 7 days', 30: 'Last 30 days' };
const RANGES = ['1', '24h', '7', '30'] as const;
const RANGE_CHOICES = RANGES.map((value) => ({ value, label: RANGE_LABELS[value] }));
const AXES = { host: 'By host', project: 'By project' };

const URL_STATE = {
  days: parseAsStringLiteral(RANGES).withDefault('7'),
  project: parseAsString,
  by: parseAsStringLiteral<Axis>(['host', 'project']).withDefault('host'),
};

function Report({ report }: { report: HealthReport }): ReactNode {
  const [{ project, by }, setView] = useQueryStates(URL_STATE);
  const { from, servers, versions, tools, retries, windows } = report;
  return (
    <>
      <LostServers statuses={servers} />
      <Panel
        title="MCP servers"
        aside={
          servers.length > 0 && (
            <Segments label="Rows" choices={AXES} value={by} onChange={(axis) => setView({ by: axis })} />
          )
        }
      >
        {servers.length > 0 ? (
          <ServerMatrix statuses={servers} axis={by} />
        ) : (
          <PanelNote>No run in this range listed an MCP server.</PanelNote>
        )}
      </Panel>
      <Unknowns report={report} />
      <div className="grid items-start gap-section xl:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-section">
          <Panel title="CLI versions" count={versions.length}>
            <VersionTable versions={versions} scope={{ project, from }} />
          </Panel>
          <Panel title="Tools">
            <ToolTable tools={tools} />
          </Panel>
        </div>
        <div className="flex min-w-0 flex-col gap-section">
          <Panel title="Usage limits">
            <WindowTable windows={windows} />
          </Panel>
          <Panel title="API retries" padded={retries.counts.length > 0}>
            {retries.counts.length > 0 ? (
              <RetryChart report={report} project={project} />
            ) : (
              <PanelNote>No request was retried in this range.</PanelNote>
            )}
          </Panel>
        </div>
      </div>
      <RemovedServers statuses={servers} />
    </>
  );
}

export function HealthView({ runvigil }: { runvigil: string }): ReactNode {
  const [{ days, project }, setView] = useQueryStates(URL_STATE);
  const now = useNow();
  const from = (days === '24h' ? startOfHour(now - DAY) : startOfDay(now, 1 - Number(days))).toISOString();
  const query = useApi<HealthReport>('/fleet-health', { from, project }, { isCostly: true });
  return (
    <>
      <PageHeader title="Health">
        <IfMay right="manage">
          <TextLink href="/settings/policy" className="mr-2 text-soft">
            Policy
          </TextLink>
        </IfMay>
        <FilterSelect of="project" value={project} onChange={(chosen) => setView({ project: chosen })} />
        <Select
          label="Range"
          value={days}
          choices={RANGE_CHOICES}
          onChange={(chosen) => setView({ days: RANGES.find((range) => range === chosen) })}
        />
      </PageHeader>
      <Loaded query={query}>
        {(report) =>
          report.versions.length > 0 ? (
            <Report report={report} />
          ) : (
            <Panel title="Servers, tools and versions">
              <Empty title="No session in this range">
                <p>They come from the init event that begins each run:</p>
                <Command>{firstRunCommand(runvigil)}</Command>
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </>
  );
}
