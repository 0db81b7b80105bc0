'use client';

import type { ReactNode } from 'react';
import { Command } from '@/app/_ui/command';
import { TextLink } from '@/app/_ui/controls';
import { Empty } from '@/app/_ui/empty';
import { Loaded } from '@/app/_ui/loaded';
import { Panel, PanelNote } from '@/app/_ui/panel';
import { sum } from '@/lib/base/collections';
import { plural } from '@/lib/base/format';
import { firstRunCommand } from '@/lib/hosts/setup-commands';
import type { Overview } from '@/lib/views/sessions/overview';
import { SessionTable } from '../sessions/session-table';
import { AttentionTable } from './attention-table';
import { FirstSteps } from './first-steps';
import { TodaysSpend } from './todays-spend';
import { useOverview } from './use-overview';

function MoreLink({ rest, href }: { rest: number; href: string }): ReactNode {
  return (
    rest > 0 && (
      <PanelNote>
        And {rest} more, in <TextLink href={href}>the session list</TextLink>.
      </PanelNote>
    )
  );
}

function OverviewPanels({
  overview: { attention, live, finished, doubtful },
  runvigil,
}: {
  overview: Overview;
  runvigil: string;
}): ReactNode {
  return (
    <>
      <Panel title="Needs attention" count={attention.total} aside="Now, and in the last 24 hours">
        {attention.total > 0 ? (
          <AttentionTable attention={attention} />
        ) : (
          <PanelNote>
            Nothing needs a person. Waiting, stuck, retrying, rate-limited, failed and lost runs appear here.
          </PanelNote>
        )}
        <MoreLink
          rest={attention.total - sum(attention.groups.map(({ total }) => total))}
          href="/sessions?status=waiting,stuck,rate_limited,retrying,failed,lost"
        />
        {doubtful > 0 && (
          <PanelNote>
            <TextLink href="/sessions?doubtful=true">{plural(doubtful, 'session')} succeeded with a doubt</TextLink>,
            and may not have done the work.
          </PanelNote>
        )}
      </Panel>
      <div className="grid items-start gap-section xl:grid-cols-[minmax(0,1fr)_20rem]">
        <Panel title="Live sessions" count={live.total} aside={<TextLink href="/sessions">All sessions</TextLink>}>
          {live.total > 0 ? (
            <SessionTable sessions={live.items} summaryTitle="Doing" compact />
          ) : (
            <Empty
              title={attention.items.some((session) => session.live) ? 'Nothing else is running' : 'Nothing is running'}
            >
              <Command>{firstRunCommand(runvigil)}</Command>
            </Empty>
          )}
          <MoreLink rest={live.total - live.items.length} href="/sessions?status=running,idle" />
        </Panel>
        <TodaysSpend />
      </div>
      {finished.length > 0 && (
        <Panel title="Just finished">
          <SessionTable sessions={finished} summaryTitle="Outcome" />
        </Panel>
      )}
    </>
  );
}

export function OverviewView({ runvigil }: { runvigil: string }): ReactNode {
  const query = useOverview();
  return (
    <>
      <h1 className="sr-only">Overview</h1>
      <Loaded query={query}>
        {(overview) =>
          overview.hasSessions ? (
            <OverviewPanels overview={overview} runvigil={runvigil} />
          ) : (
            <FirstSteps runvigil={runvigil} />
          )
        }
      </Loaded>
    </>
  );
}
