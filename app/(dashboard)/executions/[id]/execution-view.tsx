'use client';

import type { ReactNode } from 'react';
import { send, useApi } from '@/app/_data/api';
import { IfMay } from '@/app/_data/rights';
import { useAction } from '@/app/_data/use-action';
import { ActionButton } from '@/app/_ui/action-button';
import { ButtonAnchor, TextLink } from '@/app/_ui/controls';
import { Ago, exactTime } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { PageHeader, Panel, PanelNote, Stat, Stats } from '@/app/_ui/panel';
import { PullRequestLink } from '@/app/_ui/pull-request-link';
import { Sentence } from '@/app/_ui/sentence';
import { Badge, STATUS_BADGES } from '@/app/_ui/status';
import { formatElapsed, plural } from '@/lib/base/format';
import { executionPath, jobPath } from '@/lib/base/paths';
import type { ExecutionDetail } from '@/lib/views/jobs/executions';
import { describeOutput, formatCostOf, orDash } from '../../jobs/labels';
import { SessionTable } from '../../sessions/session-table';

function StopButton({ id }: { id: string }): ReactNode {
  const action = useAction(() => send('POST', `${executionPath(id)}/commands`, { type: 'stop' }));
  return (
    <>
      <span role="status" className="text-soft empty:hidden">
        {action.isSuccess && 'Sent to the host.'}
      </span>
      <ActionButton action={action} question="Stop this execution? Its script and all of its runs end.">
        Stop
      </ActionButton>
    </>
  );
}

function Figures({ execution }: { execution: ExecutionDetail }): ReactNode {
  const { status, reason, durationMs, host, startedAt, output } = execution;
  return (
    <Stats>
      <Stat label="Status" note={reason && <Sentence>{reason}</Sentence>}>
        <Badge {...STATUS_BADGES[status]} />
      </Stat>
      <Stat label="Cost" note={plural(execution.sessionIds.length, 'session')}>
        {formatCostOf(execution)}
      </Stat>
      <Stat
        label="Duration"
        note={
          <>
            Started <Ago at={startedAt} /> on {host}
          </>
        }
      >
        {orDash(durationMs, formatElapsed)}
      </Stat>
      <Stat
        label="Output"
        note={
          <span className="flex flex-wrap gap-x-3">
            {output.pullRequests.map(({ url }) => (
              <PullRequestLink key={url} url={url} />
            ))}
          </span>
        }
      >
        <span className="text-body">{describeOutput(output)}</span>
      </Stat>
    </Stats>
  );
}

function Sessions({ execution: { sessions, sessionIds, status } }: { execution: ExecutionDetail }): ReactNode {
  return (
    <Panel title="Sessions, in order" count={sessionIds.length}>
      {sessions.length > 0 ? (
        <SessionTable sessions={sessions} summaryTitle="Activity or outcome" showsDuration />
      ) : (
        <PanelNote>{status === 'running' ? 'No session has started yet.' : 'It started no session.'}</PanelNote>
      )}
      {sessions.length < sessionIds.length && <PanelNote>These are the last {sessions.length}.</PanelNote>}
    </Panel>
  );
}

export function ExecutionView({ id }: { id: string }): ReactNode {
  const query = useApi<ExecutionDetail>(executionPath(id), {}, { hasRelativeTimes: true });
  return (
    <Loaded query={query} list={{ href: '/jobs', label: 'Go to the jobs' }}>
      {(execution) => (
        <>
          <PageHeader
            title={exactTime(execution.startedAt)}
            parent={
              <>
                <TextLink href="/jobs">Jobs</TextLink> /{' '}
                <TextLink href={jobPath(execution.project, execution.job)}>{execution.job}</TextLink>
              </>
            }
          >
            {execution.ciUrl && (
              <ButtonAnchor href={execution.ciUrl} rel="noreferrer">
                Open in CI
              </ButtonAnchor>
            )}
            <IfMay right="respond" project={execution.project}>
              {execution.stoppable && <StopButton id={id} />}
            </IfMay>
          </PageHeader>
          <Figures execution={execution} />
          <Sessions execution={execution} />
        </>
      )}
    </Loaded>
  );
}
