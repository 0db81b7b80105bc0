'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { startOfDay } from '@/app/_data/days';
import { useNow } from '@/app/_data/use-now';
import { TextLink } from '@/app/_ui/controls';
import { CostNotes } from '@/app/_ui/cost-notes';
import { Money } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import { ShareBar } from '@/app/_ui/tokens-by-kind';
import { plural } from '@/lib/base/format';
import { projectPath, withParams } from '@/lib/base/paths';
import type { CostReport } from '@/lib/views/costs/report';

const PROJECTS_SHOWN = 6;

export function TodaysSpend(): ReactNode {
  const now = useNow();
  const range = { from: startOfDay(now).toISOString(), to: startOfDay(now, 1).toISOString() };
  const query = useApi<CostReport>('/costs', { groupBy: 'project', ...range }, { isCostly: true });
  return (
    <Panel title="Today’s spend" aside={<TextLink href="/costs">All costs</TextLink>}>
      <Loaded query={query}>
        {({ total, groups }) => (
          <div className="flex flex-col gap-2 px-gutter py-3">
            <p className="font-semibold text-figure">
              <Money of={total} />
            </p>
            <ul>
              {groups.slice(0, PROJECTS_SHOWN).map((group) => (
                <li key={group.key} className="grid grid-cols-[minmax(0,1fr)_4.5rem_4rem] items-center gap-3 py-0.5">
                  <TextLink href={withParams(projectPath(group.key), { days: 1 })} quiet className="truncate">
                    {group.key}
                  </TextLink>
                  <ShareBar share={group.costUsd / (total.costUsd || 1)} />
                  <span className="text-right">
                    <Money of={group} />
                  </span>
                </li>
              ))}
            </ul>
            {groups.length > PROJECTS_SHOWN && (
              <p className="text-faint">And {plural(groups.length - PROJECTS_SHOWN, 'other project')}</p>
            )}
            <CostNotes of={total} />
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
