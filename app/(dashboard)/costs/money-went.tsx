'use client';

import type { ReactNode } from 'react';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Panel, Remark } from '@/app/_ui/panel';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import type { CostFigures } from '@/lib/costs/figures';
import { fieldOf, isPart, MEASURES, type Measure, type Waste } from '@/lib/costs/read/measures';
import type { CostGroup } from '@/lib/costs/read/report';
import type { ContextSizes, CostReview } from '@/lib/costs/read/review';
import { formatShare } from '@/lib/format';
import { MEASURE_TEXTS } from './measures';
import type { CostView } from './use-cost-view';

/** Below these, starting afresh would not repay the context that it loses. */
const LARGE_SHARE = 0.15;
const LARGE_USD = 1;
const PROJECTS_SHOWN = 8;

interface Finding {
  measure: Measure;
  figures: CostFigures;
  dollars: number;
  whole: number;
}

export function MoneyWent({
  view,
  total,
  review,
}: {
  view: CostView;
  total: CostFigures;
  review: CostReview;
}): ReactNode {
  const { state, dollarsOf, sessionsHref } = view;
  const rows = MEASURES.filter((measure) => measure !== 'all').map((measure): Finding => {
    const figures = isPart(measure) ? total : review.waste[measure as Waste];
    return {
      measure,
      figures,
      dollars: figures[fieldOf(measure, state.basis)],
      whole: isPart(measure) ? total.listCostUsd : dollarsOf(total),
    };
  });
  const columns: Column<Finding>[] = [
    {
      title: 'Cause',
      className: 'whitespace-normal!',
      cell: ({ measure }) => (
        <>
          <RowLink href={sessionsHref({ measure })}>
            <span className="font-medium">{MEASURE_TEXTS[measure].title}</span>
          </RowLink>
          <p className="text-faint text-small">{MEASURE_TEXTS[measure].method}</p>
        </>
      ),
    },
    {
      title: 'Share',
      className: 'w-16 align-top text-soft max-sm:hidden',
      numeric: true,
      cell: ({ dollars, whole }) => formatShare(dollars, whole),
    },
    {
      title: 'Cost',
      className: 'w-26 align-top',
      numeric: true,
      cell: ({ figures, dollars }) => <Money of={figures} dollars={dollars} />,
    },
  ];
  return (
    <Panel title="Where the money went">
      <Table columns={columns} rows={rows.sort((a, b) => b.dollars - a.dollars)} keyOf={({ measure }) => measure} />
      <Remark>These overlap. History, cache and subagents are at list prices.</Remark>
    </Panel>
  );
}

export function ResumeOverhead({
  view,
  projects,
  review,
}: {
  view: CostView;
  projects: CostGroup[];
  review: CostReview;
}): ReactNode {
  const sizeOf = (project: string, field: keyof Omit<ContextSizes, 'project'>): ReactNode => {
    const count = review.contexts.find((sizes) => sizes.project === project)?.[field];
    return count ? <TokenCount count={count} /> : '–';
  };
  const columns: Column<CostGroup>[] = [
    {
      title: 'Project',
      cell: ({ key, carriedUsd, listCostUsd }) => (
        <>
          <RowLink href={view.sessionsHref({ measure: 'carried', project: key })}>{key}</RowLink>
          {carriedUsd >= Math.max(LARGE_USD, LARGE_SHARE * listCostUsd) && (
            <p className="whitespace-normal text-caution text-small">
              {formatShare(carriedUsd, listCostUsd)} of its cost. Start a new topic for unrelated work.
            </p>
          )}
        </>
      ),
    },
    {
      title: 'Fresh',
      className: 'w-16 align-top text-soft',
      numeric: true,
      cell: ({ key }) => sizeOf(key, 'freshTokens'),
    },
    {
      title: 'Resumed',
      className: 'w-19 align-top text-soft',
      numeric: true,
      cell: ({ key }) => sizeOf(key, 'resumedTokens'),
    },
    {
      title: 'History cost',
      className: 'w-25 align-top',
      numeric: true,
      cell: (group) => <Money of={group} dollars={group.carriedUsd} />,
    },
  ];
  const rows = projects.toSorted((a, b) => b.carriedUsd - a.carriedUsd);
  return (
    <Panel
      title="Resume overhead"
      aside={<ExportLinks what="resume overhead" path="/costs" params={{ ...view.scope, groupBy: 'project' }} />}
    >
      <Table columns={columns} rows={rows.slice(0, PROJECTS_SHOWN)} keyOf={({ key }) => key} />
      <Remark>
        Fresh is the median size of a session’s first request, in tokens, and resumed that of a later turn’s. The
        difference is sent again with every step. <code>/clear</code>, or a run without <code>--resume</code>, starts a
        new topic.{rows.length > PROJECTS_SHOWN && ' Other projects show theirs on their own pages.'}
      </Remark>
    </Panel>
  );
}
