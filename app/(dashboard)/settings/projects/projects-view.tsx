'use client';

import type { ReactNode } from 'react';
import { useWholeList } from '@/app/_data/use-whole-list';
import { Command } from '@/app/_ui/command';
import { TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel } from '@/app/_ui/panel';
import { removeColumn } from '@/app/_ui/remove-column';
import { type Column, Table } from '@/app/_ui/table';
import { formatCount, formatUsd } from '@/lib/base/format';
import { projectPath } from '@/lib/base/paths';
import { firstRunCommand } from '@/lib/hosts/setup-commands';
import type { ProjectSummary } from '@/lib/views/projects/list';
import { BudgetButton, RenameButton } from './project-actions';

const DETAIL = { className: 'w-32 text-soft max-md:hidden', numeric: true };

const limitOf = (dollars: number | null | undefined): string => (dollars ? formatUsd(dollars) : '–');

const COLUMNS: Column<ProjectSummary>[] = [
  {
    title: 'Project',
    cell: ({ name }) => (
      <TextLink quiet href={projectPath(name)} className="font-medium">
        {name}
      </TextLink>
    ),
  },
  { ...DETAIL, title: 'Sessions', cell: ({ sessions }) => formatCount(sessions) },
  { ...DETAIL, title: 'Monthly budget', cell: ({ budget }) => limitOf(budget?.monthlyUsd) },
  { ...DETAIL, title: 'Daily budget', cell: ({ budget }) => limitOf(budget?.dailyUsd) },
  {
    title: 'Actions',
    untitled: true,
    numeric: true,
    className: 'w-48 space-x-2',
    cell: (project) => (
      <>
        <BudgetButton small project={project} />
        <RenameButton small name={project.name} />
      </>
    ),
  },
];

const FORMER_COLUMNS: Column<{ id: string; name: string; project: string }>[] = [
  { title: 'Reported as', cell: ({ name }) => name },
  { title: 'Counts under', cell: ({ project }) => project },
  removeColumn(
    'Split off',
    '/former-names',
    'Its sessions go back to that name, with the settings and rights that they had.',
  ),
];

export function ProjectsView({ runvigil }: { runvigil: string }): ReactNode {
  const query = useWholeList<ProjectSummary>('/projects');
  const former =
    query.data?.flatMap(({ name: project, formerNames }) => formerNames.map((name) => ({ id: name, name, project }))) ??
    [];
  return (
    <>
      <PageHeader title="Projects" />
      <Panel title="Budgets and names" count={query.data?.length}>
        <Loaded query={query}>
          {(projects) =>
            projects.length > 0 ? (
              <Table columns={COLUMNS} rows={projects} keyOf={({ name }) => name} />
            ) : (
              <Empty title="A project appears with its first session">
                <Command>{firstRunCommand(runvigil)}</Command>
              </Empty>
            )
          }
        </Loaded>
      </Panel>
      {former.length > 0 && (
        <Panel title="Former names" count={former.length}>
          <Table columns={FORMER_COLUMNS} rows={former} keyOf={({ id }) => id} />
        </Panel>
      )}
    </>
  );
}
