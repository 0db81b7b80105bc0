'use client';

import type { ReactNode } from 'react';
import { ExportLinks } from '@/app/_ui/export-links';
import { Money, TokenCount } from '@/app/_ui/figures';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { type Column, RowLink, Table } from '@/app/_ui/table';
import { formatShare } from '@/lib/base/format';
import { type ResumeOverhead, resumeOverheads } from '@/lib/views/costs/breakdown';
import type { CostGroup } from '@/lib/views/costs/report';
import type { CostReview } from '@/lib/views/costs/review';
import type { CostView } from './use-cost-view';

/** A new topic is suggested only above both limits, since a smaller saving is not worth the lost context. */
const LARGE_SHARE = 0.15;
const LARGE_USD = 1;
const PROJECTS_SHOWN = 8;

const sizeOf = (count?: number | null): ReactNode => (count ? <TokenCount count={count} /> : '–');

export function ResumePanel({
  view,
  projects,
  review,
}: {
  view: CostView;
  projects: CostGroup[];
  review: CostReview;
}): ReactNode {
  const columns: Column<ResumeOverhead>[] = [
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
      cell: ({ freshTokens }) => sizeOf(freshTokens),
    },
    {
      title: 'Resumed',
      className: 'w-19 align-top text-soft',
      numeric: true,
      cell: ({ resumedTokens }) => sizeOf(resumedTokens),
    },
    {
      title: 'History cost',
      className: 'w-25 align-top',
      numeric: true,
      cell: (group) => <Money of={group} dollars={group.carriedUsd} />,
    },
  ];
  const rows = resumeOverheads(projects, review);
  return (
    <Panel
      title="Resume overhead"
      aside={<ExportLinks what="resume overhead" path="/costs/review" params={{ ...view.scope, table: 'resumes' }} />}
    >
      <Table columns={columns} rows={rows.slice(0, PROJECTS_SHOWN)} keyOf={({ key }) => key} />
      <PanelNote>
        Fresh is the median size of a session’s first request, in tokens, and resumed that of a later turn’s. The
        difference is sent again with every step. <code>/clear</code>, or a run without <code>--resume</code>, starts a
        new topic.{rows.length > PROJECTS_SHOWN && ' Other projects show theirs on their own pages.'}
      </PanelNote>
    </Panel>
  );
}
