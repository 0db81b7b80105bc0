'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { useApi } from '@/app/_data/api';
import { TextLink } from '@/app/_ui/controls';
import { Ago, Money, TokenCount } from '@/app/_ui/figures';
import { Loaded } from '@/app/_ui/loaded';
import { Stat, Stats } from '@/app/_ui/panel';
import { Sentence } from '@/app/_ui/sentence';
import { StatusBadge } from '@/app/_ui/status';
import { allTokens } from '@/app/_ui/tokens-by-kind';
import { hitRateOf } from '@/lib/costs/figures';
import { formatCount } from '@/lib/format';
import { sessionPath, withParams } from '@/lib/paths';
import type { SessionDetail } from '@/lib/sessions/read/detail';
import { durationOf, titleOf } from '../session-table';
import { AboutPanel, CostPanel, SetUpPanel } from './side-panels';
import { StepsChart } from './steps-chart';
import { Transcript } from './transcript/transcript';
import { Warnings } from './warnings';

function Heading({ session }: { session: SessionDetail }): ReactNode {
  const { project, status, reason, activity } = session;
  const said = [reason, activity].filter(Boolean).join('. ');
  return (
    <div className="flex flex-col gap-1">
      <nav aria-label="Breadcrumb" className="wrap-anywhere text-faint text-small">
        <TextLink href="/sessions">Sessions</TextLink> /{' '}
        <TextLink href={withParams('/sessions', { project })}>{project}</TextLink>
      </nav>
      <h1 className="wrap-anywhere font-semibold text-title">{titleOf(session)}</h1>
      <p data-testid="session-status" className="wrap-anywhere flex flex-wrap gap-x-3">
        <StatusBadge status={status} />
        <span className={reason ? undefined : 'text-soft'}>
          <Sentence>{said}</Sentence>
        </span>
      </p>
    </div>
  );
}

function Figures({ session }: { session: SessionDetail }): ReactNode {
  const { estimated, tokens, toolCalls, toolErrors, startedAt } = session;
  return (
    <Stats>
      <Stat label={session.subscriptionUsd > 0 ? 'API equivalent' : 'Cost'} note={estimated ? 'Estimated' : 'Settled'}>
        <Money of={session} />
      </Stat>
      <Stat label="Tokens" note={`Cache hit rate ${hitRateOf(tokens)}`}>
        <TokenCount count={allTokens(tokens)} />
      </Stat>
      <Stat label="Tool calls" note={toolErrors > 0 ? `${formatCount(toolErrors)} failed` : 'None failed'}>
        {formatCount(toolCalls)}
      </Stat>
      <Stat
        label="First to last event"
        note={
          <>
            Started <Ago at={startedAt} />
          </>
        }
      >
        {durationOf(session)}
      </Stat>
    </Stats>
  );
}

export function SessionView({ id }: { id: string }): ReactNode {
  const query = useApi<SessionDetail>(sessionPath(id), {}, { sessionId: id, ages: true });
  const router = useRouter();
  const currentId = query.data?.id ?? id;
  useEffect(() => {
    if (currentId !== id) router.replace(sessionPath(currentId));
  }, [currentId, id, router]);

  return (
    <Loaded query={query}>
      {(session) => (
        <>
          <Heading session={session} />
          <Warnings session={session} />
          <Figures session={session} />
          <div className="grid items-start gap-section lg:grid-cols-[minmax(0,1fr)_20.5rem]">
            <div className="flex min-w-0 flex-col gap-section">
              <StepsChart session={session} />
              <Transcript sessionId={id} isLive={session.live} />
            </div>
            <div className="flex min-w-0 flex-col gap-section">
              <SetUpPanel session={session} />
              <CostPanel session={session} />
              <AboutPanel session={session} />
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}
