'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { useValueLabel } from '@/app/_data/catalog';
import { TextLink } from '@/app/_ui/controls';
import { Ago, exactTime, Money, TokenCount } from '@/app/_ui/figures';
import { Sentence } from '@/app/_ui/sentence';
import { StatusBadge } from '@/app/_ui/status';
import { formatElapsed } from '@/lib/base/format';
import { executionPath, withParams } from '@/lib/base/paths';
import { SECOND, toIso } from '@/lib/base/time';
import { describeReason } from '@/lib/sessions/status/describe';
import type { Reason } from '@/lib/sessions/status/reason';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { titleOf } from '../session-table';
import { Actions } from './commands/actions';
import { EventLink } from './event-link';

function Countdown({ reason, serverTime }: { reason: Reason; serverTime: string }): ReactNode {
  const [elapsedMs, setElapsedMs] = useState(0);
  // It counts from the server's time, because the browser's clock may be wrong by more than the whole delay.
  useEffect(() => {
    const start = performance.now();
    const timer = window.setInterval(() => setElapsedMs(performance.now() - start), SECOND);
    return () => window.clearInterval(timer);
  }, []);
  const resetsAt = reason.code === 'usage_limit' ? reason.resetsAt : undefined;
  return (
    describeReason(reason, Date.parse(serverTime) + elapsedMs) + (resetsAt ? `, at ${exactTime(toIso(resetsAt))}` : '')
  );
}

function Item({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    children && (
      <div className="flex min-w-0 gap-1.5">
        <dt className="text-faint">{label}</dt>
        <dd className="truncate">{children}</dd>
      </div>
    )
  );
}

function FilterLink({ by, value }: { by: string; value: string | null }): ReactNode {
  const labelOf = useValueLabel(by);
  return (
    value && (
      <Item label={by === 'version' ? 'CLI' : by.replace(/^./, (letter) => letter.toUpperCase())}>
        <TextLink quiet href={withParams('/sessions', { [by]: value })}>
          {labelOf(value)}
        </TextLink>
      </Item>
    )
  );
}

export function Heading({ session }: { session: SessionDetail }): ReactNode {
  const { project, status, reason, reasonCode, activity, serverTime, ciUrl, contextTokens } = session;
  const endedAt = session.live && status !== 'idle' ? serverTime : session.lastEventAt;
  const hasCountdown = reasonCode?.code === 'retry' || reasonCode?.code === 'usage_limit';
  return (
    <div className="flex flex-col gap-1">
      <nav aria-label="Breadcrumb" className="wrap-anywhere text-faint text-small">
        <TextLink href="/sessions">Sessions</TextLink> /{' '}
        <TextLink href={withParams('/sessions', { project })}>{project}</TextLink>
      </nav>
      <div className="flex flex-wrap items-start justify-between gap-2">
        <h1 className="wrap-anywhere min-w-0 flex-1 basis-80 font-semibold text-title">{titleOf(session)}</h1>
        <Actions session={session} />
      </div>
      <p data-testid="session-status" className="wrap-anywhere flex flex-wrap gap-x-3">
        <StatusBadge of={session} />
        <span className={reason ? undefined : 'text-soft'}>
          {hasCountdown ? (
            <Countdown key={serverTime} reason={reasonCode} serverTime={serverTime} />
          ) : (
            <Sentence>{reason ?? ''}</Sentence>
          )}
          {reason && activity && '. '}
          <Sentence>{activity ?? ''}</Sentence>
        </span>
        {!session.waiting && <EventLink sessionId={session.id} eventKey={session.reasonEventKey} />}
      </p>
      <dl data-testid="session-facts" className="mt-1 flex flex-wrap gap-x-5 gap-y-0.5 text-small">
        <Item label={session.subscriptionUsd > 0 ? 'API equivalent' : 'Cost'}>
          <span className="font-semibold">
            <Money of={session} />
          </span>
        </Item>
        <Item label="Duration">{formatElapsed(Date.parse(endedAt) - Date.parse(session.startedAt))}</Item>
        <Item label="Context">{contextTokens !== null && <TokenCount count={contextTokens} />}</Item>
        <FilterLink by="person" value={session.person?.key ?? null} />
        {(['host', 'user', 'branch', 'model', 'provider', 'version'] as const).map((by) => (
          <FilterLink key={by} by={by} value={session[by]} />
        ))}
        <Item label="Started">
          <Ago at={session.startedAt} />
        </Item>
        <Item label="Job">
          {session.executionId && <TextLink href={executionPath(session.executionId)}>{session.job}</TextLink>}
        </Item>
        <Item label="CI">
          {ciUrl && (
            <TextLink href={ciUrl} rel="noreferrer">
              Open the job
            </TextLink>
          )}
        </Item>
      </dl>
    </div>
  );
}
