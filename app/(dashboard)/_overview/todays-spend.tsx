'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/app/_data/api';
import { startOfDay } from '@/app/_data/days';
import { useNow } from '@/app/_data/use-now';
import { TextLink } from '@/app/_ui/controls';
import { Loaded } from '@/app/_ui/loaded';
import { Panel } from '@/app/_ui/panel';
import { SpendShares } from '@/app/_ui/spend-shares';
import { projectPath, withParams } from '@/lib/base/paths';
import type { CostReport } from '@/lib/views/costs/report';

export function TodaysSpend(): ReactNode {
  const now = useNow();
  const range = { from: startOfDay(now).toISOString(), to: startOfDay(now, 1).toISOString() };
  const query = useApi<CostReport>('/costs', { groupBy: 'project', ...range }, { isCostly: true });
  return (
    <Panel title="Today’s spend" aside={<TextLink href="/costs">All costs</TextLink>}>
      <Loaded query={query}>
        {(report) => (
          <SpendShares report={report} noun="project" hrefOf={(key) => withParams(projectPath(key), { days: 1 })} />
        )}
      </Loaded>
    </Panel>
  );
}
